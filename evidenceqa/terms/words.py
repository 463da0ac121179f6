"""Folding the ways that one word is written into one form."""

import re
import unicodedata
from functools import lru_cache

from evidenceqa.locations import DATA

WORD = re.compile(r"[^\W_]+(?:['’][sS]\b)?")


def term_list(name: str) -> list[str]:
    """The lines of data/terms/NAME.txt, less blank lines and comments."""
    lines = (DATA / "terms" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


_SPELLINGS = [line.partition(" ")[::2] for line in term_list("spelling")]
_BRITISH = re.compile("|".join(f"({pattern})" for pattern, _ in _SPELLINGS))
_GREEK = str.maketrans({"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa", "ω": "omega"})
_PLURAL = re.compile(r"(?<=\w\w)ies$|(?:(?<=ss)|(?<=sh)|(?<=[^a]ch)|(?<=x))es$|(?<=\w\w[^sui])s$")
_KEPT_PLURALS = frozenset(" ".join(term_list("plurals")).split())


def american(word: str) -> str:
    """A word in lower case and American spelling, without accents, and with Greek letters spelled out.

    >>> [american(word) for word in ("Haemorrhage", "oesophageal", "randomised", "Ménière", "β2")]
    ['hemorrhage', 'esophageal', 'randomized', 'meniere', 'beta2']
    """
    word = word.lower()
    if not word.isascii():
        parts = unicodedata.normalize("NFKD", word).translate(_GREEK)
        word = "".join(part for part in parts if not unicodedata.combining(part))
    return _BRITISH.sub(lambda found: _SPELLINGS[(found.lastindex or 1) - 1][1], word)


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A word as names are compared: American, singular and without its possessive.

    >>> [fold(word) for word in ("Tumours", "Crohn's", "allergies", "headaches", "psoriasis")]
    ['tumor', 'crohn', 'allergy', 'headache', 'psoriasis']
    """
    word = american(word[:-2] if word[-2:-1] in ("'", "’") else singular_abbreviation(word))
    if word in _KEPT_PLURALS:
        return word
    return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", word)


def singular_abbreviation(word: str) -> str:
    """ "SSRI" for "SSRIs"; any other word as it is."""
    return word[:-1] if word[-1:] == "s" and word[-2:-1].isupper() and len(word) > 2 else word


def name_key(phrase: str) -> str:
    """The folded words of a name."""
    return " ".join(map(fold, WORD.findall(phrase)))


def is_abbreviation(name: str) -> bool:
    """Whether a name is one short word with two capitals or more."""
    return len(name) <= 7 and name.isalnum() and sum(map(str.isupper, name)) >= 2
