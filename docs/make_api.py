"""Write docs/api.md from the public names' docstrings and signatures: python docs/make_api.py."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from numpydoc.docscrape import NumpyDocString, Parameter

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """\
<!-- Made from the docstrings by `python docs/make_api.py`. Edit those, not this page. -->
# API

`eq` is `import evidenceqa as eq`. Any other function or class that you call is shown with its import.
The rest are results, which those calls give you. `help()` shows the same text, and some examples."""

# For each task, its modules under evidenceqa ("" is the package itself) and their names.
TASKS = {
    "Asking": {
        "": "ask update load_answer EvidenceError Answer",
        "question": "Question",
        "answer.table": "Outcome",
        "answer.card": "Line Card Quote",
        "answer.absolute": "Difference",
        "answer.overview": "Overview News",
    },
    "Reading one study": {
        "": "read_study analyze find Sentence",
        "reading.study": "Study Arm Finding",
        "reading.sentence": "Cue",
        "text.effects": "Effect",
        "reading.direction": "Found",
        "reading.paper": "load_svm",
        "papers.niu.svm": "Svm",
    },
    "Records and files": {
        "": "read load_sample Record",
        "sources.retrieval": "search",
        "sources.files": "stream Upload Pasted Records Report Note",
        "sources.sample": "Sample",
    },
    "Searching PubMed": {"": "PubMed", "sources.pubmed": "SearchResult PubMedError"},
    "A local library": {"": "Library", "library": "Added LibraryInfo"},
    "Summarising and evaluating": {
        "": "summarize evaluate",
        "selection.summary": "Summary",
        "evaluation": "Result fetch_topics read_topics save_topics match_summary correct_match "
        "matching_agreement score_reader",
        "datasets.findings": "fetch_findings",
        "topics": "Topic",
        "evaluation.readers": "ReaderScores",
        "evaluation.tables": "Table",
        "evaluation.displays": "CurveDisplay",
    },
    "Hedging": {
        "": "is_hedged learn_keywords load_keywords",
        "reading.hedges": "KeywordList Keyword",
        "evaluation.hedging": "compare_findings hedging_by hedges_kept load_results HedgingResults "
        "SharesDisplay",
    },
    "Widgets": {
        "widgets.workbench": "Workbench",
        "widgets.research.evaluation": "EvaluationPanel",
        "widgets.research.matching": "MatchingPanel",
        "widgets.research.polarity": "PolarityPanel",
        "widgets.research.reading": "ReadingPanel",
        "widgets.hedging": "SideBySide KeywordReview",
    },
}
# Members that serve the rest of the package, and not its users. So do all the widgets' methods.
INTERNAL = {
    "Answer": "groups read_next with_studies",
    "Card": "said",
    "CurveDisplay": "on",
    "Finding": "mirrored",
    "KeywordList": "review_order is_hedged find_cues to_json from_json",
    "Library": "complete recall keep",
    "News": "after",
    "Report": "of_kind",
    "Sentence": "unread",
    "Svm": "save load",
    "Table": "shown html",
    "Topic": "with_extract",
}


def public_names(task: str) -> Iterator[tuple[str, str, Any]]:
    """Each name of a task, with the module that it is imported from and what it stands for."""
    for place, names in TASKS[task].items():
        module = f"evidenceqa.{place}".rstrip(".")
        yield from ((module, name, resolve_name(f"{module}:{name}")) for name in names.split())


def members(owner: Any) -> dict[str, Any]:
    """A class's methods and properties, less those of a base that has its own place on the page."""
    if not inspect.isclass(owner) or ".widgets." in owner.__module__:
        return {}
    listed = [value for task in TASKS for _, _, value in public_names(task)]
    bases = [base for base in owner.__bases__ if base.__module__.startswith("evidenceqa")]
    classes = [*(base for base in bases if base not in listed), owner]
    hidden = INTERNAL.get(owner.__name__, "").split()
    names = (name for each in classes for name in vars(each) if name[0] != "_" and name not in hidden)
    found = {name: getattr(owner, name) for name in names}
    return {name: value for name, value in found.items() if callable(value) or is_property(value)}


def is_property(value: Any) -> bool:
    return isinstance(value, property | cached_property)


def sections(value: Any) -> NumpyDocString:
    return NumpyDocString(inspect.cleandoc(value.__doc__ or ""))


def is_called(value: Any) -> bool:
    """Whether users call it. A class that only comes back as a result documents no parameters."""
    return not inspect.isclass(value) or bool(sections(value)["Parameters"])


def parameters(value: Any) -> list[inspect.Parameter]:
    called = value.__init__ if inspect.isclass(value) else value
    return [each for name, each in inspect.signature(called).parameters.items() if name != "self"]


def signature(name: str, value: Any) -> str:
    """With no annotations, which each Python prints in its own way, and with "..." for a long default."""
    shown = []
    for each in parameters(value):
        default = repr(each.default).replace("'", '"') if len(repr(each.default)) < 30 else "..."
        plain = each.replace(annotation=each.empty)
        shown.append(plain if each.default is each.empty else plain.replace(default=_Verbatim(default)))
    return f"{name}{inspect.Signature(shown)}"


class _Verbatim(str):
    __repr__ = str.__str__


def prose(lines: list[str]) -> str:
    return " ".join(" ".join(lines).split()).replace("``", "`")


def described(entry: Parameter) -> str:
    """Such as "`limit` (int): The most records to read." The signature has the default."""
    names, kind = (entry.name, entry.type) if entry.name else (entry.type, "")
    kind = re.sub(r"(^|, )(default .*|optional)$", "", kind).strip("{}")
    head = ", ".join(f"`{name}`" for name in names.split(", ")) + f" ({kind})" * bool(kind)
    return f"{head}: {prose(entry.desc)}" if entry.desc else head


def attributes(value: Any) -> Iterator[str]:
    yield from map(described, sections(value)["Attributes"])
    for name, member in members(value).items():
        if is_property(member) and member.__doc__:
            yield f"`{name}`: {prose(sections(member)['Summary'])}"


def body(value: Any) -> Iterator[str]:
    """The paragraphs that describe a function or a class."""
    doc = sections(value)
    yield prose(doc["Summary"] + doc["Extended Summary"])
    items = [described(entry) for entry in doc["Parameters"]]
    for heading in ("Returns", "Yields", "Raises"):
        for entry in doc[heading]:
            items.append(f"**{heading}** {entry.type}" + f": {prose(entry.desc)}" * bool(entry.desc))
    yield "\n".join(f"- {item}" for item in items)
    if held := list(attributes(value)):
        yield "Attributes:\n\n" + "\n".join(f"- {line}" for line in held)


def entry(module: str, name: str, value: Any) -> Iterator[str]:
    yield f"### {name}"
    if is_called(value):
        opening = "eq." if module == "evidenceqa" else f"from {module} import {name}\n"
        call = textwrap.fill(signature(name, value), 96, subsequent_indent="    ")
        yield f"```\n{opening}{call}\n```"
    yield from body(value)
    for own, member in members(value).items():
        if not is_property(member):
            yield f"#### `{signature(f'{name}.{own}', member)}`"
            yield from body(member)


def make_page() -> str:
    """The whole page, as Markdown."""
    contents, blocks = ["| Task | Names |", "|---|---|"], []
    for task in TASKS:
        links = ", ".join(f"[{name}](#{name.lower()})" for _, name, _ in public_names(task))
        contents.append(f"| [{task}](#{task.lower().replace(' ', '-')}) | {links} |")
        blocks += [f"## {task}", *(block for public in public_names(task) for block in entry(*public))]
    return "\n\n".join(filter(None, [INTRODUCTION, "\n".join(contents), *blocks])) + "\n"


if __name__ == "__main__":
    PAGE.write_text(make_page(), encoding="utf-8", newline="\n")
