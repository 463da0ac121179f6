"""The abbreviations that a text defines."""

import re

from evidenceqa.terms.words import singular_abbreviation

# A number after it makes a statistic of the short form: "heart failure (RR, 0.8)".
_BRACKETED = re.compile(r"[(\[]([^\W_][\w/+&.-]{1,9}(?: [\w-]{1,4})?)(?=[)\]]|[;,] (?![-.\d]))")
_BREAK = re.compile(r"[.;:] |[()\[\]\n]")


def abbreviations(text: str) -> dict[str, str]:
    """Each short form that follows its long form in brackets, by the method of Schwartz and Hearst (2003).

    >>> abbreviations("Men with premature ejaculation (PE) took part (n = 40).")
    {'PE': 'premature ejaculation'}
    """
    found: dict[str, str] = {}
    for bracket in _BRACKETED.finditer(text):
        short = bracket[1]
        if short not in found and not short.islower() and any(map(str.isalpha, short)):
            before = _BREAK.split(text[max(0, bracket.start() - 150) : bracket.start()])[-1]
            words = before.split()[-min(len(short) + 5, 2 * len(short)) :]
            if long := _long_form(short, words):
                found[short] = long
    return found


def _long_form(short: str, words: list[str]) -> str:
    letters = [letter for letter in singular_abbreviation(short).lower() if letter.isalnum()]
    last = words[-len(letters) :]
    # Plain initials come first: matching letter by letter would find "AA" within "anemia" alone.
    if [word[0].lower() for word in last] == letters:
        return " ".join(last)
    text = " ".join(words)
    place = len(text)
    for index in reversed(range(len(letters))):
        place -= 1
        while place >= 0 and (
            text[place].lower() != letters[index] or (index == 0 and place > 0 and text[place - 1].isalnum())
        ):
            place -= 1
        if place < 0:
            return ""
    long = text[place:]
    return long if len(long) > len(short) and short not in words else ""
