"""The one normalisation that a record's text gets: markup and white space, never words or punctuation."""

import html
import re

PARAGRAPH = "\n\n"

# Only tags that publishers use are markup. Any other "<" is text: "P<0.01", "<script>".
_ATTRIBUTES = r"""(?:\s+[\w:-]{1,40}=(?:"[^"<>]{0,300}"|'[^'<>]{0,300}'|[^\s"'<>]{1,300}))*\s*/?>"""
_BLOCK = re.compile(rf"</?(?:jats:)?(?:p|br|div|sec|li|ul|ol|abstracttext){_ATTRIBUTES}", re.I)
_HEADING = re.compile(r"<(h[1-6]|jats:title)>\s*([^<>]{1,80}?)[\s:]*</\1>", re.I)
_INLINE = re.compile(
    r"</?(?:jats:\w+|mml:\w+|i|b|u|a|em|strong|italic|bold|sub|sup|inf|sc|span|small|h[1-6])" + _ATTRIBUTES,
    re.I,
)
_RAISED = re.compile(r"<((?:jats:)?sup)>([^<>]{1,60})</\1>", re.I)
_UNRAISED = re.compile(r"st|nd|rd|th|[®™©*†‡+°]+|TM")
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff\ud800-\udfff\ufffe\uffff]")
_CONTROLS_MARKED = bytes(code if chr(code).isprintable() else 0xFF for code in range(256))
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# Escaped markup ("&lt;i&gt;") takes a second pass. No real text takes more than a few.
_MOST_PASSES = 6


def normalise(text: str) -> str:
    """Drop markup, and fold white space into single spaces and blank lines between paragraphs.

    >>> normalise("It did <i>not</i>  clear 10<sup>5</sup> CFU (P<0.01).")
    'It did not clear 10^5 CFU (P<0.01).'
    """
    if not text or ("<" not in text and "&" not in text and _is_tidy(text)):
        return text
    for _ in range(_MOST_PASSES):
        before, text = text, _drop_markup(text)
        if text == before:
            break
    paragraphs = _BLANK_LINE.split(text) if "\n" in text else [text]
    return PARAGRAPH.join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


def _is_tidy(text: str) -> bool:
    for paragraph in text.split(PARAGRAPH) if "\n" in text else (text,):
        if not paragraph or " " in (paragraph[0], paragraph[-1]) or not _is_printable(paragraph):
            return False
    return "  " not in text


def _is_printable(text: str) -> bool:
    # The same for ASCII, and several times as fast. Every title and abstract that is read comes here.
    return text.encode().translate(_CONTROLS_MARKED).isascii() if text.isascii() else text.isprintable()


def _drop_markup(text: str) -> str:
    if not _is_printable(text):
        text = _INVISIBLE.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "<" in text:
        text = _HEADING.sub(rf"{PARAGRAPH}\2: ", text)
        text = _RAISED.sub(lambda m: m[2] if _UNRAISED.fullmatch(m[2]) else f"^{m[2]}", text)
        text = _INLINE.sub("", _BLOCK.sub(PARAGRAPH, text))
    return text


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(f"&{entity[1]};")
    # html.unescape also reads the "&not" of "&nothing;", which is no entity.
    return character if len(character) <= 2 else f"&{entity[1]};"
