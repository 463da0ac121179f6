"""Answers built by hand from made-up studies, so that what they show depends on no model."""

from evidenceqa.answer.card import Card, Line, Quote, Side, record_key
from evidenceqa.answer.overview import Search
from evidenceqa.display.answer import Answer
from evidenceqa.question import Question
from evidenceqa.reading.sentence import Cue, Sentence
from evidenceqa.reading.study import Finding
from evidenceqa.records import Record
from evidenceqa.text.effects import read_effects

SCRIPT = "<script>window.hacked = 1</script>"
DOLLARS = "Zorblax cost $120 and placebo cost $90, and zorblax relieved more pain than placebo."
FORMULA = '=HYPERLINK("x") shows that zorblax did worse than rest.'
CONCLUSION = "Zorblax may reduce pain (RR 0.80, 95% CI 0.65 to 0.98)."
HARM = "Zorblax led to more relapses than rest (RR 1.5, 95% CI 1.1 to 2.2)."
NAUSEA = "Nausea was more common with zorblax (12%) than with placebo (4%)."
DESIGN = "We enrolled 120 adults."
TRIAL_QUESTION = "Does sumatriptan help migraine?"
BETTER = {"section": "benefits", "comparator": "placebo"}
WORSE = {"section": "harms", "comparator": "rest"}
FOUND = {
    CONCLUSION: ("pain", "better", {}),
    HARM: ("relapses", "worse", {}),
    NAUSEA: ("nausea", "worse", {"adverse": True, "shares": True, "value": "12%", "comparator_value": "4%"}),
}


def study(pmid, *sentences, title="", year=2010, paraphrase=False, **facts):
    """A card from (text, the quote's fields) pairs."""
    record = Record(
        pmid=str(pmid),
        title=title or f"Study {pmid} of zorblax",
        authors=(f"Author{pmid} AB",),
        year=year,
        abstract=" ".join(text for text, _ in sentences),
        paraphrase=paraphrase,
    )
    facts = {"design": "randomised trial", "treatment": "zorblax", "comparator": "placebo"} | facts
    quotes = tuple(_quote(record, text, {"treatment": facts["treatment"]} | more) for text, more in sentences)
    lines = tuple(_line(quote) for quote in quotes if quote.text in FOUND)
    return Card(key=record_key(record), record=record, quotes=quotes, lines=lines, **facts)


def _line(quote):
    outcome, verdict, more = FOUND[quote.text]
    place = {name: getattr(quote, name) for name in ("record", "start", "end", "effects")}
    effect = quote.effects and quote.record.abstract[quote.effects[0].start : quote.effects[0].end]
    sides = {"arm": quote.treatment, "comparator": quote.comparator}
    finding = Finding(
        sentence=Sentence(**place), outcome=outcome, verdict=verdict, effect=effect or None, **sides, **more
    )
    treatment, against = (Side(name=name, heading=name, key=name) for name in sides.values())
    named = {"words": outcome, "outcome": outcome, "outcome_key": outcome, "side_effect": finding.adverse}
    return Line(key=f"{quote.key}:0", finding=finding, treatment=treatment, against=against, **named)


def _quote(record, text, fields):
    start = record.abstract.index(text)
    end = start + len(text)
    hedge = record.abstract.find(" may ", start, end) + 1
    cues = (Cue("may", hedge, hedge + 3, hedge, end),) if hedge else ()
    effects = read_effects(record.abstract, start, end)
    return Quote(
        record=record, start=start, end=end, cues=cues, effects=effects, **{"priority": 1.0} | fields
    )


def answer_of(*studies, source="trials.ris", left_out=(), **question):
    question = {
        "text": "Does zorblax help sprains?",
        "treatment": "zorblax",
        "condition": "sprains",
    } | question
    search = Search(
        source=source, query=question["text"], date="2026-03-04", found=1240, read=50, checked=True
    )
    return Answer(question=Question(**question), search=search, studies=studies, screened_out=tuple(left_out))


def whole_answer(**how):
    """A review, two trials that disagree, a side effect and an exclusion."""
    adverse = {"section": "side effects", "detail": "more", "comparator": "placebo"}
    return answer_of(
        study(1, (CONCLUSION, BETTER | {"role": "conclusion"}), design="systematic review", year=2020, **how),
        study(
            2,
            (DESIGN, {"priority": 0.0}),
            (DOLLARS, BETTER),
            (NAUSEA, adverse),
            title=f"A trial {SCRIPT}",
            size=120,
            population="adults with a sprain",
            arms=("zorblax (5 mg)", "placebo"),
            **how,
        ),
        study(3, (HARM, WORSE), (FORMULA, WORSE), title="=1+1", comparator="rest", year=2001, **how),
        left_out=[
            (Record(pmid="9", title=f"Rats {SCRIPT}", abstract="Zorblax healed rats.", **how), "retracted")
        ],
    )


def trial_record(pmid=501, **fields):
    """A plain trial for the real pipeline, which any model must find relevant to TRIAL_QUESTION."""
    values = {
        "title": "Sumatriptan for migraine: a randomised controlled trial",
        "abstract": (
            "METHODS: We randomly assigned 240 adults with migraine to sumatriptan or placebo.\n\n"
            "RESULTS: Sumatriptan relieved migraine pain significantly more often than placebo (P<0.001).\n\n"
            "CONCLUSIONS: Sumatriptan is more effective than placebo for migraine."
        ),
    }
    return Record(pmid=str(pmid), year=2011, authors=("Author AB",), **values | fields)


def medline(record):
    fields = {
        "PMID": record.pmid,
        "TI": record.title,
        "AB": " ".join(record.abstract.split()),
        "DP": record.year,
    }
    return "".join(f"{tag:<4}- {value}\n" for tag, value in fields.items()) + "\n"
