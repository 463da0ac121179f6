"""What an update found, in sentences."""

from evidenceqa.answer.card import Card, Line, record_key
from evidenceqa.answer.model import Evidence
from evidenceqa.answer.naming import capitalised, counted, study_name
from evidenceqa.display.wording import cite, facts
from evidenceqa.publication_status import read_status


def describe_news(answer: Evidence) -> list[str]:
    """A heading, and then the retractions, the disagreements and the new studies. Empty if never updated."""
    return [heading_of_news(answer), *(words for words, _ in news_items(answer))] if answer.news else []


def heading_of_news(answer: Evidence) -> str:
    since = f" since {answer.news.since}" if answer.news and answer.news.since else ""
    return f"What is new{since}" if news_items(answer) else f"Nothing new was found{since}"


def news_items(answer: Evidence) -> list[tuple[str, str]]:
    """Each sentence, with the key of the line or the record that it is about."""
    if not (news := answer.news):
        return []
    lines = {line.key: (card, line) for card in answer.studies for line in card.lines if not line.dropped}
    items = [
        (f"Retracted, and now left out: {cite(r)}. {r.title}".strip(), record_key(r)) for r in news.retracted
    ]
    items += [
        (f"{'Expression of concern' if read_status(r).concern else 'Corrected'}: {cite(r)}.", record_key(r))
        for r in news.noted
    ]
    items += [
        (f"Disagrees, on {lines[new][1].outcome}: {_found(*lines[new])}, but {_found(*lines[old])}.", new)
        for new, old in news.disagreements
        if new in lines and old in lines
    ]
    for card in answer.studies:
        for record in (r for r in (card.record, *card.reports) if record_key(r) in news.papers):
            own = [line for line in card.lines if line.finding.record == record and not line.dropped]
            told = [line for line in own if line is own[0] or line.finding.verdict == "worse"]
            kind = "New study" if record == card.record else f"New report of {card.name}"
            about = ", ".join([cite(record), *facts(card), *["indirect"] * (not card.direct)])
            result = "".join(f" {capitalised(line.outcome)}: {_verdict(line)}." for line in told)
            hidden = " Your filters or edits leave it out." * all(
                card is not each for each in answer.included
            )
            items.append((f"{kind}: {about}.{result}{hidden}", own[0].key if own else record_key(record)))
    more = f"Not read yet: {counted(news.unread, 'more new record')}. The next update reads on."
    return items + [(more, "")] * bool(news.unread)


def _found(card: Card, line: Line) -> str:
    return f"{study_name(line.finding.record, *card.said('acronym'))} found {_verdict(line)}"


def _verdict(line: Line) -> str:
    own, other, verdict = line.treatment.name, line.against.name, line.finding.verdict
    joined = {"better": " than", "worse": " than", "no clear difference": " from"}.get(verdict, " against")
    subject = f"{own} made" if verdict == "no clear difference" else own
    return f"{subject} {verdict}" + f"{joined} {other}" * bool(other)
