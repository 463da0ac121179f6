"""The one look of every page: its style sheets and templates."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")
# The last two keep MathJax from setting "$120 and $90" as mathematics.
CLASSES = ("eq", "tex2jax_ignore", "mathjax_ignore")
_COMMENT_OR_INDENT = re.compile(r"/\*.*?\*/|(?<=\n) +", re.S)


@dataclass(frozen=True, repr=False)
class Html:
    """Trusted HTML that shows itself in a notebook, in the product's look."""

    body: str

    def _repr_html_(self) -> str:
        return styled(self.body)


@cache
def style_sheet() -> str:
    """The colours, type and layout. Colours are mixed from the host's theme, so they suit light and dark."""
    names = ("look.css", "answer.css", "table.css")
    return _COMMENT_OR_INDENT.sub(
        "", "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names)
    )


def styled(body: str) -> str:
    """Trusted HTML together with the style sheet, for ``_repr_html_``."""
    return f'<div class="{" ".join(CLASSES)}"><style>{style_sheet()}</style>{body}</div>'


def fill(template: Path, **values: object) -> str:
    """A Jinja template with these values, each escaped. It may import the templates of this folder."""
    return _environment(template.parent).get_template(template.name).render(**values)


@cache
def _environment(folder: Path) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    from evidenceqa.views import table, wording

    environment = Environment(
        loader=FileSystemLoader([folder, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(wording=wording, outcome_table=table)
    return environment
