"""The term table: concepts, their names and their members.

training/terms.py builds it from MeSH, courtesy of the U.S. National Library of Medicine, and data/terms/.
"""

import gzip
import json
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, cast

from evidenceqa.locations import MODELS
from evidenceqa.terms.words import name_key, singular_abbreviation, term_list

TABLE = "terms.json.gz"
_SALTS = frozenset(" ".join(term_list("salts")).split())
TermKind = Literal[
    "disease", "drug", "procedure", "chemical", "test", "function", "anatomy", "organism", "people", "other"
]


@dataclass(frozen=True, slots=True)
class Concept:
    """A thing with its names, the usual one first. ``trees`` are its places in MeSH."""

    kind: TermKind
    names: tuple[str, ...]
    brands: tuple[str, ...]
    trees: tuple[str, ...]
    members: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def categories(self) -> tuple[str, ...]:
        """MeSH's top branches, such as "C14" for cardiovascular diseases."""
        return tuple(dict.fromkeys(tree[:3] for tree in self.trees))


@cache
def _table() -> dict[str, list[str]]:
    # Sorted lines, searched by bisection and parsed on use, load many times faster than dictionaries would.
    return json.loads(gzip.decompress((MODELS / TABLE).read_bytes()))


@cache
def _concept(row: int) -> Concept:
    kind, *lists = _table()["concepts"][row].split("\t")
    return Concept(cast(TermKind, kind), *(tuple(filter(None, column.split("|"))) for column in lists))


@lru_cache(maxsize=1 << 16)
def probe(key: str) -> tuple[Concept | None, bool]:
    """The concept with this folded name, if any, and whether a longer name starts with it."""
    lines = _table()["names"]
    place = bisect_left(lines, key)
    concept = None
    if place < len(lines) and lines[place].startswith(f"{key}\t"):
        concept = _concept(int(lines[place][len(key) :]))
        place += 1
    return concept, place < len(lines) and lines[place].startswith(f"{key} ")


def lookup(phrase: str) -> Concept | None:
    """The concept that a whole phrase names. A drug's salt or ester names the drug.

    >>> lookup("Heart attacks").name, lookup("metoprolol succinate").name
    ('myocardial infarction', 'metoprolol')
    """
    key = name_key(phrase)
    return probe(singular_abbreviation(phrase.strip()))[0] or probe(key)[0] or _less_its_salt(key)


def _less_its_salt(key: str) -> Concept | None:
    rest, _, last = key.rpartition(" ")
    drug = (probe(rest)[0] or _less_its_salt(rest)) if rest and last in _SALTS else None
    # A mineral's salts are different treatments: calcium acetate binds phosphate.
    return (
        drug if drug and drug.kind == "drug" and not drug.members and "D01" not in drug.categories else None
    )


def synonyms(phrase: str) -> tuple[str, ...]:
    """Every name of what a phrase names: the usual one first, brand names last. Empty if it is unknown.

    >>> synonyms("Tylenol")[:2]
    ('acetaminophen', 'paracetamol')
    """
    concept = lookup(phrase)
    return concept.names + concept.brands if concept else ()


def members(treatment_class: str) -> tuple[str, ...]:
    """The usual names of a class's members and subclasses, the most used first. Empty for anything else.

    >>> members("triptans")[:2]
    ('sumatriptan', 'rizatriptan')
    """
    concept = lookup(treatment_class)
    return concept.members if concept else ()


def covers(general: str, specific: str) -> bool:
    """Whether ``specific`` is ``general`` by another name, a member of it, or a narrower kind of it.

    >>> covers("beta-blockers", "Lopressor"), covers("diabetes", "T2DM"), covers("atenolol", "beta-blockers")
    (True, True, False)
    """
    wide, narrow = lookup(general), lookup(specific)
    if not wide or not narrow:
        return name_key(general) == name_key(specific)
    if wide is narrow or narrow.name in wide.members:
        return True
    # Under a drug, MeSH files its chemical relatives and combinations, which are other treatments.
    below = tuple(
        f"{tree}." for tree in wide.trees if not tree.startswith("D") or tree.startswith("D20.215.894")
    )
    return any(tree.startswith(below) for tree in narrow.trees)
