"""Finding the PMIDs to fetch: widening a query that finds little, and reaching for the strongest studies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evidenceqa.sources.pubmed.calls import Requests
from evidenceqa.sources.pubmed.logic import Dropped
from evidenceqa.sources.pubmed.query import Step
from evidenceqa.sources.pubmed.replies import NOT_FOUND, Hits, describe

# Fewer hits than this are "little", and widen the search, however long a list is wanted.
ENOUGH_HITS = 10
_SHARE_FOR_REVIEWS = 5
# Of a list of 300, so that with the three additions it still comes in two batches.
_SHARE_ADDED = 9


class WideningSearch:
    """The steps that were needed for a list of ``length`` records, each with PubMed's reply."""

    def __init__(self, requests: Requests, steps: Sequence[Step], length: int, dates: dict[str, str]) -> None:
        self._requests, self._length, self._dates = requests, length, dates
        self._dropped = Dropped()
        self.tried: list[tuple[Step, Hits]] = []
        for step in steps:
            self.tried.append(self._try(step, (len(self.tried), len(steps))))
            if step.is_adrift(self._dropped) or self.tried[-1][1].found >= min(length, ENOUGH_HITS):
                break

    def best(self) -> list[str]:
        """The more exact queries' hits first. Among many, the few reviews may all fall below the cut."""
        lists, (step, hits) = [hits.pmids for _, hits in self.tried], self.tried[-1]
        if not step.own and hits.found > self._length >= _SHARE_FOR_REVIEWS:
            share = self._length // _SHARE_FOR_REVIEWS
            lists[-1:-1] = [pmids[:share] for pmids in self._lists(step.reviews, share)]
        return _distinct(lists)[: self._length]

    def with_strongest(self) -> list[str]:
        """The first hits, and then the first reviews and likely large trials of those below the cut."""
        step, hits = self.tried[-1]
        listed = _distinct([hits.pmids for _, hits in self.tried])
        if hits.found > self._length:
            for pmids in self._lists([*step.reviews, *step.large_trials], self._length):
                listed = _distinct([listed, pmids])[: len(listed) + self._length // _SHARE_ADDED]
        return listed

    def warnings(self) -> Iterator[str]:
        (first, exact), (last, hits) = self.tried[0], self.tried[-1]
        if last.is_adrift(self._dropped):
            yield (
                f"PubMed has no record of {self._unfound(last, last.anchor)}, the {last.anchor} asked about. "
                f"Its hits for the other words are about other {last.anchor}s, so none was read. "
                "Check the spelling, or try another name."
            )
            return
        if len(self.tried) > 1:
            widenings = ", then ".join(step.widening for step, _ in self.tried[1:])
            yield f"The exact query found {exact.found:,}, so the search was widened by {widenings}."
        for name in () if first.own else first.parts:
            if words := self._unfound(first, name):
                yield (
                    f"PubMed has no record of {words} in the {name}, and searched without it. "
                    f"The studies may not be about that {name}."
                )
        # A synonym that we added, and that no paper uses, is nothing for the user to mend.
        yield from (
            describe(*warning) for warning in hits.warnings if first.own or warning[0] not in NOT_FOUND
        )

    def _try(self, step: Step, place: tuple[int, int]) -> tuple[Step, Hits]:
        sent = step.pruned(self._dropped).query
        hits = self._requests.search(sent, self._length, self._dates, place)
        self._dropped = self._dropped.with_terms(*hits.not_found)
        if step.is_adrift(self._dropped):
            return step, replace(hits, found=0, pmids=[])
        step = step.pruned(self._dropped)
        if step.query != sent:
            hits = self._requests.search(step.query, self._length, self._dates, place)
        return step, hits

    def _lists(self, queries: list[str], length: int) -> Iterator[list[str]]:
        for done, query in enumerate(queries, len(self.tried)):
            yield self._requests.search(
                query, length, self._dates, (done, len(self.tried) + len(queries))
            ).pmids

    def _unfound(self, step: Step, name: str) -> str:
        return " or ".join(f"“{word}”" for word in dict.fromkeys(step.parts[name].unfound(self._dropped)))


def _distinct(lists: list[list[str]]) -> list[str]:
    return list(dict.fromkeys(pmid for pmids in lists for pmid in pmids))
