"""The words for citations, studies and marks, which every view and export shares."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote as url_quote

from evidenceqa import terms
from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.naming import capitalised, counted, shortened, study_name
from evidenceqa.question import Question
from evidenceqa.reading.sentence import Sentence
from evidenceqa.records import Record

PARAPHRASE = "Model-written paraphrase"
SAMPLE_NOTICE = (
    "Sample answer, for demonstration only. Each title and quote is a model-written paraphrase of a real "
    "study, not its authors' words."
)
UNDERLINED = "Underlined words are the authors' hedges, not a grade of the evidence."
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Mark(NamedTuple):
    """A class of quote: its name in CSS, the sign that stands beside its colour, and its heading."""

    name: str
    sign: str
    heading: str


# Harms come before side effects and nulls, so that the reader meets a disagreement at once.
MARKS = {
    "benefits": Mark("benefit", "▲", "Better"),
    "harms": Mark("harm", "▼", "Worse"),
    "no clear difference": Mark("neutral", "≈", "No clear difference"),
    "side effects": Mark("adverse", "◆", "Side effects"),
    "direction unclear": Mark("unclear", "?", "Direction unclear"),
    "within one arm": Mark("within", "○", "Within one arm"),
    "context": Mark("context", "", "Context"),
}


def mark(quote: Quote) -> Mark:
    """A change within one arm has a mark of its own, so that it never looks like a benefit."""
    within = quote.detail == "within one arm" and quote.section != "context"
    return MARKS["within one arm" if within else quote.section]


def label(question: Question, card: Card, quote: Quote) -> str:
    """A quote's label, after the treatment that it is for wherever that could be in doubt."""
    own = capitalised(whose(question, card, quote))
    return f"{own} · {quote.label}" if own and quote.label else quote.label


def whose(question: Question, card: Card, quote: Quote) -> str:
    """The treatment that a quote's label is for, unless that is plainly the one that was asked about."""
    asked, own = question.treatment.lower(), quote.treatment.lower()
    synonyms = terms.covers(question.treatment, own) and terms.covers(own, question.treatment)
    plain = own == asked or synonyms or (own in asked and " plus " not in asked)
    return "" if plain and card.direct and not question.open else quote.treatment


def remarks(quote: Quote) -> list[str]:
    """What else a reader should know of a quote, beside its label."""
    roles = {"conclusion": "conclusion", "main result": "main result", "limits": "on the evidence"}
    said = [
        roles.get(quote.role),
        quote.subgroup and "subgroup or post hoc",
        quote.set_by == "user" and "label set by the user",
        quote.pinned and "pinned",
    ]
    return [remark for remark in said if remark]


def heading(question: Question, card: Card, quote: Quote) -> str:
    """The sign, the label and the remarks in one line, which is empty for plain context."""
    marked, said = f"{mark(quote).sign} {label(question, card, quote)}".strip(), ", ".join(remarks(quote))
    return f"{marked} ({said})" if marked and said else marked or capitalised(said)


def footnotes(card: Card, quote: Quote, *, hedges: bool = False) -> list[str]:
    """The lines under a quote. ``hedges`` names its cues, for a format that cannot underline them."""
    lines = [f"{note.term}: {note.meaning}" for note in quote.notes]
    if hedges and quote.cues:
        lines.insert(0, f"Hedged: {', '.join(cue.text for cue in quote.cues)}")
    if quote.record != card.record:
        lines.append(f"From another report of this study: {cite(quote.record)}")
    return lines


def pieces(sentence: Sentence) -> Iterator[tuple[str, bool]]:
    """A sentence's text in runs, each with whether it is a hedge cue."""
    text, done = sentence.record.abstract, sentence.start
    for start, end in sorted(cue.span for cue in sentence.cues):
        if start >= done:
            yield text[done:start], False
            yield text[start:end], True
            done = end
    yield text[done : sentence.end], False


def identifier(record: Record) -> str:
    return f"PMID {record.pmid}" if record.pmid else f"doi:{record.doi}" if record.doi else ""


def address(record: Record) -> str:
    """The paper's own page, where its identifier is well formed."""
    if record.pmid.isascii() and record.pmid.isdecimal():
        return f"https://pubmed.ncbi.nlm.nih.gov/{record.pmid}/"
    return f"https://doi.org/{url_quote(record.doi)}" if record.doi.startswith("10.") else ""


def cite(record: Record, card: Card | None = None) -> str:
    """Such as "Smith 2004, PMID 123"; with its card, by the study's acronym if it has one."""
    parts = (
        card.name if card else study_name(record),
        identifier(record),
        PARAPHRASE.lower() * record.paraphrase,
    )
    return ", ".join(filter(None, parts))


def reference(record: Record, *, identified: bool = True) -> str:
    """The full citation, in Vancouver's order. Where a link follows, it need not be ``identified``."""
    authors = ", ".join([*record.authors[:6], *["et al"] * (len(record.authors) > 6)])
    parts = [authors, record.title, record.journal, str(record.year or "")]
    parts += [f"doi:{record.doi}" * bool(record.doi and record.pmid), identifier(record) * identified]
    parts.append(PARAPHRASE * record.paraphrase)
    ended = [part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part]
    return " ".join(ended) or study_name(record)


def facts(card: Card) -> list[str]:
    """A study's design and size."""
    said = [capitalised(card.design) if card.design not in ("", "other") else "Design unclear"]
    if card.studies:
        said.append(counted(card.studies, "study", "studies"))
    if card.size:
        said.append(counted(card.size, "participant"))
    return said


def setting(card: Card) -> list[tuple[str, str]]:
    """In whom a study was done, what it compared, and how it was run."""
    rows = {
        "In": card.population,
        "Arms": "; ".join(card.arms),
        "In its own words": "; ".join(trust_words(card)),
        "Registry": ", ".join(card.registry_ids),
    }
    return [row for row in rows.items() if row[1]]


def trust_words(card: Card) -> list[str]:
    """How the study was run, in its abstract's own words."""
    said = [f"“{shortened(words, 140)}”" for words in card.said("blinding", "stopping", "losses")]
    return [*said, *(f"funding “{shortened(words, 140)}”" for words in card.said("funder"))]


def cautions(card: Card) -> list[str]:
    # A restored card's own caution already gives the reason.
    apart = card.indirect and not any(card.indirect in caution for caution in card.cautions)
    return [f"Indirect: {card.indirect}."] * bool(apart) + list(card.cautions)


def reading(question: Question) -> list[tuple[str, str]]:
    """The parts of the question that were found, each with its name."""
    parts = {
        "Treatment": question.treatment or f"any {'drug' if question.among == 'drugs' else ''}".strip(),
        "Comparator": question.comparator,
        "Condition": question.condition,
        "Outcome": question.outcome,
        "Population": question.population,
    }
    return [(name, words) for name, words in parts.items() if words]


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey and Word would refuse."""
    return _UNPRINTABLE.sub("", text)
