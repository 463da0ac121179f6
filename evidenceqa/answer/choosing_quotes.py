"""Choosing, within the length, which quotes an answer shows, and under which headings."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.settings import Settings
from evidenceqa.question import Question
from evidenceqa.screening.bearing import OTHER_CONDITION

Offer = tuple[int, Quote]  # a study's place, and one of its quotes

# Beside this many weightier direct studies, an indirect one adds nothing that is worth a reader's time.
_ENOUGH_DIRECT = 3
_MOST_INDIRECT = 4
# So many of the weightiest studies have their say before any has a second.
_LEADING, _LEADING_REVIEWS = 8, 3
_INDIRECT_QUOTES = 3
_CONTROLLED = ("systematic review", "pooled analysis", "randomised trial", "controlled trial")
_PAIRED = ("conclusion", "main result")
_DIRECTIONS = ("harms", "no clear difference", "benefits")
GroupKind = Literal["reviews", "studies", "other reviews", "indirect"]
_ORDER: tuple[GroupKind, ...] = ("reviews", "studies", "other reviews", "indirect")
_OTHERS = "Other studies"


def compose(question: Question, studies: Sequence[Card], settings: Settings) -> tuple[Card, ...]:
    """The cards that fit, each with its chosen quotes in the abstract's order.

    Pinned quotes come first. Then each strong study has its main result, beside any weaker study that
    disagrees, before any has a second quote. The rest follow by the study's rank and the quote's priority.
    """
    page = _Page(question, studies, settings)
    for place, card in enumerate(studies):
        for quote in card.quotes:
            if quote.pinned:
                page.put(place, quote)
    strong = page.strong()
    for place, quote in page.essentials(strong):
        if place not in page.chosen:
            page.offer(place, quote)
    for place, quote in page.leads(strong):
        page.offer(place, quote)
    all_heard = all(place in page.chosen for place in strong)
    for place, quote in (*page.essentials(), *page.in_turn()):
        if all_heard or place not in page.chosen or quote.harms:
            page.offer(place, quote)
    return page.cards()


class _Page:
    """The quotes chosen so far, and the room that is left."""

    def __init__(self, question: Question, studies: Sequence[Card], settings: Settings) -> None:
        self.question, self.studies = question, studies
        self.cost: Callable[[Quote], int] = lambda quote: len(quote.text.split())
        self.room = settings.words or 0
        if settings.ratio is not None:
            self.cost = lambda _: 1
            self.room = max(1, round(settings.ratio * sum(len(card.quotes) for card in studies)))
        by_weight = sorted(range(len(studies)), key=lambda place: -studies[place].weight)
        self.ranks = {place: rank for rank, place in enumerate(by_weight)}
        self.chosen: dict[int, dict[int, Quote]] = {}
        self.offers = {place: _showable(question, card, settings) for place, card in enumerate(studies)}
        if settings.ratio is None:
            self._limit_indirect()
            self._limit_unclear()

    def put(self, place: int, quote: Quote) -> None:
        self.chosen.setdefault(place, {})[id(quote)] = quote
        self.room -= self.cost(quote)

    def offer(self, place: int, quote: Quote) -> None:
        """Take a quote if it fits, together with those of its study that it must not stand without."""
        if self.cost(quote) > self.room:
            return
        held = self.chosen.get(place, {})
        # A harm is shown even where there is no room for the rest of its study's story.
        for group in ([quote, *self._companions(place, quote)], [quote] * _speaks(quote, "harms")):
            told = {id(each): each for one in group for each in _with_antecedents(one, self.studies[place])}
            wanted = [each for key, each in told.items() if key not in held]
            if sum(map(self.cost, wanted)) <= self.room:
                for each in wanted:
                    self.put(place, each)
                return

    def essentials(self, strong: Collection[int] = ()) -> list[Offer]:
        """What the user asked for by name, and each kind of direct result.

        Where the ``strong`` studies are given, each of them may have only its main result.
        """
        direct = [
            (place, quote)
            for place, quotes in self.offers.items()
            if self.studies[place].direct
            for quote in (quotes[:1] if place in strong else quotes)
        ]
        kinds = [[offer for offer in direct if _speaks(offer[1], section)] for section in _DIRECTIONS]
        adverse = [offer for offer in direct if offer[1].section == "side effects"]
        more = [offer for offer in adverse if offer[1].detail == "more" or offer[1].harms]
        kinds.append(more or adverse * (not strong))
        if self.question.kind == "is it safe":
            asked = [offer for offer in direct if offer[1].on_outcome and offer[1].section != "context"]
            kinds = [asked if self.question.outcome else [], kinds[-1], *kinds[:-1]]
        kinds = [kind for kind in kinds if kind]
        picks = [max(kind, key=lambda offer: (offer[0] in strong, self._worth(offer))) for kind in kinds]
        if sum(self.cost(quote) for _, quote in picks) > self.room:
            picks = [
                min(kind, key=lambda offer: (self.cost(offer[1]), -self._worth(offer))) for kind in kinds
            ]
        for place, quotes in self.offers.items():
            if self.studies[place].restored and quotes:
                picks.insert(0, (place, quotes[0]))
        return picks

    def strong(self) -> list[int]:
        """The weightiest studies. Reviews repeat each other, and must not crowd out the trials."""
        places = [place for place in self.ranks if self.offers[place]]
        best, repeats = (
            self._best_review(places),
            [p for p in places if self.studies[p].is_review][_LEADING_REVIEWS:],
        )
        return [p for p in places if p == best or p not in repeats or self.question.open][:_LEADING]

    def leads(self, strong: Sequence[int]) -> Iterator[Offer]:
        """Each one's main result. The best review's conclusion comes with its words on the evidence."""
        best = self._best_review(strong)
        for place in strong:
            limits = [quote for quote in self.offers[place] if quote.role == "limits" and place == best]
            yield from ((place, quote) for quote in (self.offers[place][0], *limits[:1]))

    def in_turn(self) -> list[Offer]:
        """Every quote that may be shown. Each further one of a study or a treatment counts for less."""
        valued = []
        seen: Counter[str] = Counter()
        for place, quotes in self.offers.items():
            card = self.studies[place]
            fading = 0.8 ** seen[card.treatment] if self.question.open else 1.0
            fading *= (
                (0.9 if self.question.kind == "what works" else 0.7) ** seen["reviews"]
                if card.is_review
                else 1
            )
            fading *= 1 if card.design in _CONTROLLED or self.question.kind == "is it safe" else 0.6
            seen.update([card.treatment, "reviews"] if card.is_review else [card.treatment])
            for turn, quote in enumerate(quotes):
                # No study has a third quote while a controlled one is unheard.
                early = turn < 2 and (card.design in _CONTROLLED or self.question.kind == "is it safe")
                valued.append(((early, self._worth((place, quote)) * fading * 0.6**turn), place, quote))
        valued.sort(key=lambda entry: entry[0], reverse=True)
        return [(place, quote) for _, place, quote in valued]

    def cards(self) -> tuple[Card, ...]:
        return tuple(
            replace(card, quotes=tuple(quote for quote in card.quotes if id(quote) in self.chosen[place]))
            for place, card in enumerate(self.studies)
            if place in self.chosen
        )

    def _best_review(self, places: Sequence[int]) -> int | None:
        reviews = (
            p for p in places if self.studies[p].direct and self.studies[p].design == "systematic review"
        )
        return next(reviews, None)

    def _limit_indirect(self) -> None:
        """Indirect evidence makes up only for what weightier direct evidence lacks, and with few quotes."""
        safety = self.question.kind == "is it safe"
        direct = indirect = 0
        for place in (place for place in self.ranks if self.offers[place]):
            card = self.studies[place]
            if card.direct:
                direct += 2 if card.design == "systematic review" else 1
            elif not card.restored:
                indirect += 1
                most = 1 if card.indirect == OTHER_CONDITION and not safety else _INDIRECT_QUOTES
                wanted = direct < _ENOUGH_DIRECT and indirect <= _MOST_INDIRECT
                self.offers[place] = self.offers[place][:most] if wanted else []

    def _limit_unclear(self) -> None:
        """Among enough clear results, an unclear one with no comparator and no hint of harm is only noise."""
        clear = [quotes for quotes in self.offers.values() if any(q.section in _DIRECTIONS for q in quotes)]
        for place, quotes in self.offers.items() if len(clear) >= _ENOUGH_DIRECT else ():
            if not self.studies[place].restored:
                self.offers[place] = [
                    q for q in quotes if q.section != "direction unclear" or q.comparator or _must_stay(q)
                ]

    def _worth(self, offer: Offer) -> float:
        place, quote = offer
        return quote.priority * (1.0 if self.studies[place].direct else 0.5) * 7 / (7 + self.ranks[place])

    def _companions(self, place: int, quote: Quote) -> list[Quote]:
        quotes = self.offers[place]
        # A minor quote would misrepresent its study if it stood there alone.
        minor = quote.section in ("context", "direction unclear") and place not in self.chosen
        needed = [quotes[0]] if minor and quote is not quotes[0] else []
        # Nor may a study that reports the asked outcome be shown by its other results alone.
        if self.question.outcome and not quote.on_outcome and quote.section != "context":
            needed += [other for other in quotes if other.on_outcome and other.section != "context"][:1]
        # A review's single result means little without what its authors make of them all.
        review = self.studies[place].design == "systematic review"
        if review and quote.section == "benefits" and quote.role != "conclusion":
            needed += [other for other in quotes if other.role == "conclusion"][:1]
        # Good news does not stand without the study's own warning, nor a subgroup's without the main result.
        if quote.section == "benefits":
            needed += [other for other in quotes if other.role in _PAIRED and other.harms][:1]
            needed += [other for other in quotes if quote.subgroup and other.role == "main result"]
        # Where the conclusion and the main result differ, neither is shown without the other.
        for each in (quote, *needed):
            if each.role in _PAIRED and each.section in _DIRECTIONS:
                role = "main result" if each.role == "conclusion" else "conclusion"
                others = [other for other in quotes if other.role == role and other.section in _DIRECTIONS]
                if others and all(other.section != each.section for other in others):
                    needed.append(others[0])
        return list({id(each): each for each in needed if each is not quote}.values())


def _showable(question: Question, card: Card, settings: Settings) -> list[Quote]:
    """The study's quotes that may be shown, its main result first. One that the user labelled always may."""
    wanted = {"all": (True, False), "hedged": (True,), "factual": (False,)}[settings.wording]
    quotes = [q for q in card.quotes if (q.priority > 0 or q.set_by == "user") and q.hedged in wanted]
    quotes = [q for q in quotes if all(each.hedged in wanted for each in _with_antecedents(q, card))]
    main = _main_quote(card, quotes)
    quotes.sort(key=lambda quote: (quote is not main, -quote.priority))
    if settings.ratio is not None:
        return quotes
    # Words are a ceiling and no target, so of the quotes that claim nothing, one of a kind is enough.
    claims = [quote for quote in quotes if quote.section in _DIRECTIONS]
    quotes = [quote for quote in quotes if quote is main or not _adds_little(question, quote, claims)]
    firsts: dict[object, Quote] = {}
    for quote in quotes:
        padding = quote.section in ("context", "direction unclear") and not quote.harms
        padding = padding and quote.set_by == "model"
        kind = quote.role if quote.section == "context" or quote.role in _PAIRED else ""
        firsts.setdefault((quote.section, kind) if padding else id(quote), quote)
    return list(firsts.values())


def _main_quote(card: Card, quotes: list[Quote]) -> Quote | None:
    """A review's conclusion, and else the sentence of the study's first line in the table."""
    conclusions = [quote for quote in quotes if quote.role == "conclusion"]
    if card.design == "systematic review" and conclusions:
        return max(conclusions, key=lambda quote: quote.priority)
    main = next((line.finding.sentence for line in card.lines if not line.dropped), None)
    return next((q for q in quotes if main and q.start == main.start and q.record == main.record), None)


def _with_antecedents(quote: Quote, card: Card) -> list[Quote]:
    """A sentence such as "They should be preferred", with those before it that it needs."""
    earlier = (
        [q for q in card.quotes if q.end <= quote.start and q.record == quote.record] if quote.leans else []
    )
    return [*_with_antecedents(earlier[-1], card), quote] if earlier else [quote]


def _adds_little(question: Question, quote: Quote, claims: list[Quote]) -> bool:
    """Whether it is only "well tolerated", or a lesser result that is unclear or off the outcome."""
    if quote.section == "side effects" and quote.detail == "listed" and quote.set_by == "model":
        return (
            bool(claims)
            and quote.polarity != "negative"
            and not quote.harms
            and all(f.general for f in quote.findings)
        )
    if quote.role != "result" or _must_stay(quote):
        return False
    off_outcome = question.outcome and not quote.on_outcome and any(claim.on_outcome for claim in claims)
    return bool(off_outcome or (quote.section == "direction unclear" and claims and not quote.on_outcome))


def _must_stay(quote: Quote) -> bool:
    warns = quote.polarity == "negative" or quote.mixed or quote.section in ("harms", "side effects")
    suspected = any(finding.guess == "worse" for finding in quote.findings)
    return warns or suspected or quote.set_by == "user"


def _speaks(quote: Quote, section: str) -> bool:
    if section == "harms":
        return quote.harms and quote.section != "side effects"
    return quote.section == section and quote.detail != "within one arm"


@dataclass(frozen=True, slots=True)
class Group:
    """Cards under one heading."""

    kind: GroupKind
    heading: str
    cards: tuple[Card, ...]


def arrange(question: Question, cards: Sequence[Card]) -> tuple[Group, ...]:
    """Systematic reviews, then studies by comparator (by treatment, where none was asked), then the rest."""
    groups: dict[tuple[GroupKind, str], list[Card]] = {}
    spellings: dict[str, str] = {}
    for card in cards:
        kind, heading = _place(question, card)
        groups.setdefault((kind, spellings.setdefault(heading.casefold(), heading)), []).append(card)
    places = sorted(groups, key=lambda place: (_ORDER.index(place[0]), place[1] == _OTHERS))
    return tuple(Group(*place, tuple(groups[place])) for place in places)


def head_to_head(cards: Sequence[Card]) -> dict[tuple[str, str], tuple[Quote, ...]]:
    """The cells of a table: for each (treatment, comparator), the direct quotes that compare the two."""
    cells: dict[tuple[str, str], tuple[Quote, ...]] = {}
    for quote in (quote for card in cards if card.direct for quote in card.quotes):
        claims = quote.section in ("benefits", "harms", "no clear difference")
        if claims and quote.treatment and quote.comparator and quote.detail != "within one arm":
            pair = quote.treatment, quote.comparator
            cells[pair] = (*cells.get(pair, ()), quote)
    return cells


def _place(question: Question, card: Card) -> tuple[GroupKind, str]:
    if not card.direct:
        return "indirect", "Indirect evidence"
    if card.design == "systematic review":
        return "reviews", "What the reviews conclude"
    if card.is_review:
        return "other reviews", "Pooled analyses, narrative reviews and guidelines"
    if question.open and card.treatment:
        return "studies", card.treatment[0].upper() + card.treatment[1:]
    return "studies", f"Compared with {card.comparator}" if card.comparator else _OTHERS
