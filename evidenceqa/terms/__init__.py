"""Medical terms: finding them in a text, their other names, and the members of a class."""

from evidenceqa.terms.table import Concept, TermKind, covers, lookup, members, synonyms
from evidenceqa.terms.tagging import Term, abbreviations, find_terms, with_ingredients
from evidenceqa.terms.words import american, fold

__all__ = [
    "Concept",
    "Term",
    "TermKind",
    "abbreviations",
    "american",
    "covers",
    "find_terms",
    "fold",
    "lookup",
    "members",
    "synonyms",
    "with_ingredients",
]
