"""BibTeX, with its LaTeX turned into plain text."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TextIO

from evidenceqa.sources.files.entries import Entry, Flaw, whole
from evidenceqa.sources.files.fields import NAMED, FieldValues, make_record
from evidenceqa.sources.files.values import plain_name, surname_first

# Exports mix LaTeX with bare "%", "$", "~" and "--", which LaTeX would read as a comment, mathematics, a
# space and a dash. So only macros are converted, one at a time, and all else stays as it is.
_MACRO = re.compile(
    r"""\\(?:[`'^"~=.]|[cvuHkrd](?=[{ ]))\s?(?:\{\\?\w\}|\\?\w)|\\[A-Za-z]{1,30}(?:\{\})?|\\[^A-Za-z]"""
)
# In "cost $120 and $90" there is none.
_MATHEMATICS = re.compile(r"(?<!\\)\$(?:([^$\d\s][^$]{0,200})(?<![\\ ])\$|(\d[^$ ]{0,60})\$(?!\d))")
_RAISED = re.compile(r"(?:\\textsuperscript|(?<!\\)\^)\{([^{}]{1,60})\}")
_LOWERED = re.compile(r"(?<!\\)_(?=\{)")
_STYLE = re.compile(r"\\(?:text(?:it|bf|rm|sc|sf|tt|subscript)|emph|math[a-z]{2}|ensuremath|mbox|url)(?=\{)")
# pylatexenc lacks these, which Zotero writes in every p-value.
_SIGNS = {r"\textless": "<", r"\textgreater": ">"}
_AND = re.compile(r"\sand\s", re.I)

# It logs each damaged entry, which the report lists.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def read_bibtex(text: TextIO) -> Iterator[Entry]:
    import bibtexparser
    from bibtexparser import model

    for block in bibtexparser.parse_string(whole(text)).blocks:
        place = f"line {(block.start_line or 0) + 1}"
        # Scopus repeats both keys and fields, which is no reason to lose a record.
        entry = block.ignore_error_block if isinstance(block, model.ParsingFailedBlock) else block
        if isinstance(entry, model.Entry):
            found: FieldValues = {}
            for field in entry.fields:
                name, value = plain_name(field.key), str(field.value)
                if entry is not block and value[:1] + value[-1:] == '""':
                    value = value[1:-1]
                found.setdefault(name, []).extend(_values(name, value))
            yield place, make_record(found, NAMED)
        elif entry is None:
            yield place, Flaw("the entry is cut short, or its braces do not match")


def _values(name: str, value: str) -> list[str]:
    if name == "author":
        return [_surname_first(" ".join(author.split())) for author in _AND.split(value)]
    text = _plain(value)
    return text.split(",") if name == "keywords" and ";" not in text else [text]


def _surname_first(author: str) -> str:
    is_group = author.startswith("{") and author.endswith("}")
    return _plain(author) if is_group else surname_first(_plain(author))


def _plain(latex: str) -> str:
    text = _RAISED.sub(r"<sup>\1</sup>", _LOWERED.sub("", _MATHEMATICS.sub(r"\1\2", latex)))
    text = _MACRO.sub(lambda macro: _character(macro[0]), _STYLE.sub("", text))
    return text.replace("{", "").replace("}", "")


@lru_cache(maxsize=1024)
def _character(macro: str) -> str:
    if sign := _SIGNS.get(macro.removesuffix("{}")):
        return sign
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        # An unknown macro stays in sight, since it may be a sign that a result depends on.
        return LatexNodes2Text().latex_to_text(macro) or ("" if len(macro) == 2 else macro)
    except (ValueError, LookupError, TypeError, AttributeError):  # It wanted arguments.
        return macro
