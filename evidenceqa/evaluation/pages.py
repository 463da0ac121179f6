"""The HTML of tables, topics and explanations."""

from pathlib import Path

import jinja2

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(name: str, **values: object) -> str:
    """The template of that name, filled in."""
    return _TEMPLATES.get_template(f"{name}.html").render(values)
