"""The one look of every page: its style sheets and templates, and figures that follow its theme."""

import io
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment
TEMPLATES = Path(__file__).with_name("templates")
# The last two keep MathJax from setting "$120 and $90" as mathematics.
CLASSES = ("eq", "tex2jax_ignore", "mathjax_ignore")
_COMMENT_OR_INDENT = re.compile(r"/\*.*?\*/|(?<=\n) +", re.S)
if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#808080")
INK, MUTED, LINE = "#000000", "#5f6368", "#d9dce0"
_THEMED = {
    INK: "var(--eq-ink)",
    MUTED: "var(--eq-muted)",
    LINE: "var(--eq-line)",
    "#ffffff": "var(--eq-paper)",
    PALETTE[0]: "var(--eq-benefit)",
}
_COLOUR = re.compile(rf"(?:(?<=fill: )|(?<=stroke: ))(?:{'|'.join(_THEMED)})")
_SIZE = re.compile(r'<svg [^>]*?width="([\d.]+)pt" height="[\d.]+pt"')
_PIXELS_PER_POINT = 1.4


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

    from evidenceqa.display import table, wording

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


def plot_style() -> AbstractContextManager[Any]:
    """The settings under which to make a figure: ``with plot_style(): figure = Figure()``."""
    from matplotlib import rc_context
    from matplotlib.rcsetup import cycler

    settings: dict[Any, Any] = {
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": MUTED,
        "axes.linewidth": 0.6,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.titleweight": "bold",
        "font.size": 9,
        "grid.color": LINE,
        "legend.frameon": False,
        "text.parse_math": False,
        "xtick.color": MUTED,
        "ytick.color": MUTED,
    }
    return rc_context(settings)


def show(figure: "Figure", description: str) -> Html:
    """A figure as inline SVG, whose black and white become the ink and paper of the theme.

    ``description`` is what a screen reader says.
    """
    from matplotlib import rc_context

    drawing = io.StringIO()
    with rc_context({"svg.fonttype": "none"}):
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(drawing, format="svg", transparent=True, metadata=metadata)
    svg = _COLOUR.sub(lambda colour: _THEMED[colour[0]], drawing.getvalue())
    size = _SIZE.search(svg)
    assert size is not None
    width = float(size[1]) * _PIXELS_PER_POINT
    opening = f'<svg class="eq-plot" role="img" aria-label="{escape(description)}" width="{width:.0f}"'
    return Html(opening + svg[size.end() :])
