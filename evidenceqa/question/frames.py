"""Fitting a question to the frames of data/patterns/question.toml."""

import re

from evidenceqa import terms
from evidenceqa.patterns import Patterns
from evidenceqa.question.model import Kind

Slots = dict[str, str]

_FRAME_KINDS: dict[str, Kind] = {"works": "does it work", "safe": "is it safe", "open": "what works"}
_PATTERNS = Patterns("question", ignore_case=True)


def set_apart(text: str) -> tuple[str, str]:
    """The question proper, and the setting that stands before it: "In adults with gout, does…"."""
    text = _PATTERNS.aside.sub("", text.replace("’", "'").strip(' ?.!"“”'))
    if opening := _PATTERNS.setting.match(text):
        return opening["rest"], opening["setting"]
    topic, _, rest = (part.strip() for part in _PATTERNS.stop.sub(": ", text).partition(":"))
    if not rest or _PATTERNS.which_of.match(text):
        return text, ""
    if " or " in topic and (frame := _PATTERNS.open_which.match(rest)):
        return f"{topic}{frame['tail'] or ''}", ""
    if _PATTERNS.question_word.match(topic):
        return topic, ""
    if _PATTERNS.question_word.match(rest) or _names_disease(topic):
        return rest, topic
    return topic, rest


def fit(core: str) -> tuple[Kind, Slots]:
    """The kind of the first frame that fits, and the text of each of its slots."""
    if choice := _PATTERNS.which_of.match(core) or _PATTERNS.either.match(core):
        return "which is better", _slots(choice)
    compared = {}
    if versus := _PATTERNS.comparison.match(core):
        compared = {"comparator": versus["comparator"]}
        # "Is A better than B for C" now reads "Is A for C".
        core = f"{versus['before']}{(versus['after'] or '').removeprefix(',')}"
    for name in _PATTERNS.names():
        kind = _FRAME_KINDS.get(name.partition("_")[0])
        if name == "works_for" and not compared and (choice := _PATTERNS.either_bare.match(core)):
            return "which is better", _slots(choice)
        if kind and (frame := _PATTERNS[name].match(core)):
            return kind, _slots(frame) | compared
    if compared:
        return "which is better", {"treatment": _PATTERNS.opening_verb.sub("", core)} | compared
    return _bare(keywords(core), open_question=bool(_PATTERNS.wh.match(core)))


def keywords(text: str) -> str:
    """The words of a question that say what it is about."""
    return " ".join(_PATTERNS.not_keyword.sub(" ", text).split())


def cut_disease(phrase: str) -> tuple[str, str]:
    """A phrase less the diseases that it names, and those: "gout drugs" gives "drugs" and "gout"."""
    diseases = [term for term in terms.find_terms(phrase) if term.kind == "disease"]
    if not diseases:
        return phrase, ""
    start, end = diseases[0].start, diseases[-1].end
    if qualifiers := _PATTERNS.qualifiers.search(phrase, 0, start):
        start = qualifiers.start()
    return " ".join(f"{phrase[:start]} {phrase[end:]}".split()), phrase[start:end]


def _names_disease(phrase: str) -> bool:
    return bool(cut_disease(phrase)[1])


def _slots(frame: re.Match[str]) -> Slots:
    return {name: text for name, text in frame.groupdict().items() if text is not None}


def _bare(words: str, *, open_question: bool) -> tuple[Kind, Slots]:
    """Keywords with no grammar, as in "aspirin migraine"."""
    rest, disease = cut_disease(words)
    if disease:
        return (
            ("what works", {"tail": disease})
            if open_question
            else ("does it work", {"treatment": rest, "tail": disease})
        )
    treatments = (term for term in terms.find_terms(words) if term.kind in ("drug", "procedure"))
    if treatment := next(treatments, None):
        return "does it work", {"treatment": words[: treatment.end], "tail": words[treatment.end :]}
    if open_question:
        return "what works", {"tail": words}
    first, _, others = words.partition(" ")
    return "does it work", {"treatment": first, "tail": others}
