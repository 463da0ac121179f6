"""Products that hold several drugs."""

from functools import cache

from evidenceqa.terms.tagging import find_terms
from evidenceqa.terms.words import term_list


@cache
def _ingredients() -> dict[str, str]:
    lines = (line.partition(": ") for line in term_list("combinations"))
    return {names.partition(", ")[0]: drugs for drugs, _, names in lines}


def with_ingredients(text: str) -> str:
    """The text with each such product written as its drugs, which is how a trial names it.

    >>> with_ingredients("Seretide twice daily")
    'fluticasone plus salmeterol twice daily'
    """
    for term in reversed(find_terms(text)):
        if drugs := _ingredients().get(term.concept):
            text = text[: term.start] + drugs + text[term.end :]
    return text
