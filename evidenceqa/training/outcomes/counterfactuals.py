"""Training sentences that differ from others in just what decides their class.

Real abstracts mostly report benefits, so a model can do well on them by reading "significantly" as good news.
"""

import random
import re
from collections.abc import Iterator

from evidenceqa.locations import DATA
from evidenceqa.training.outcomes.examples import Example, gist_of

_TURNED = {"positive": "negative", "negative": "positive"}
_FIGURES = {"high": "low", "low": "high", "higher": "lower", "lower": "higher"}
_FIGURE = re.compile(r"(?<=ratio )(?:higher|lower)|\b(?:high|low)(?=%| vs| v\b| versus|[),;])")
# Any of these carries a verdict of its own, which one exchanged word would contradict.
_OTHER_VERDICTS = re.compile(
    r"\b(?:no|not|without|but|only|minus|plus|same|similar|insignificant|although|whereas|however|from|high|low)\b"
    r"|(?<!more )(?<!less )effective|efficac|benefi[ct]|safe|(?<!better )tolerat|favo|useful"
    r"|recommend|should|success"
    r"|prevent|protect|advantag|promis|support|lower (?:limb|extrem|back|urin|resp|o?esoph)"
    r"|(?:or|and) (?:more|less)"
    r"|(?:more|less|greater|longer) than \d|(?:higher|lower|larger) dos|at (?:increased|higher)"
    r"|\d%? v(?:s|ersus)?\b|preclud",
    re.I,
)
_ARMS = re.compile(
    r"(?P<lead>\b(?:with|in the|for|after|on|receiving) )(?P<treatment>[\w-]+)"
    r"(?P<link>(?: group| arm)?,? (?:than|compared (?:with|to)|versus|vs\.?) "
    r"(?:with |in the |the |for |after |on )?)"
    r"(?P<control>placebo|control|sham)\b"
)
_STATISTICS = {
    "up": ("(P = 0.01)", "(RR 1.5, 95% CI 1.1 to 2.0)", "(24% vs 15%; P = 0.02)"),
    "down": ("(P = 0.01)", "(RR 0.6, 95% CI 0.4 to 0.8)", "(15% vs 24%; P = 0.02)"),
    "level": ("(P = 0.6)", "(RR 0.9, 95% CI 0.7 to 1.2)", "(OR 1.1, 95% CI 0.8 to 1.5)"),
}
_FREE_CHOICE = re.compile(r"\(((?:[^()]|\([^()]*\))*/(?:[^()]|\([^()]*\))*)\)")


def _lines(name: str) -> list[str]:
    lines = (DATA / "counterfactuals" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def edited(examples: list[Example]) -> Iterator[Example]:
    """Real results with the direction turned, the arms swapped, or the significance taken away."""
    opposites: dict[str, str] = {}
    for first, second in map(str.split, _lines("opposites")):
        opposites.setdefault(first, second)
        opposites.setdefault(second, first)
    direction = re.compile(rf"(?<!ratio )\b(?:{'|'.join(opposites)})\b", re.I)
    for text, polarity, flags in examples:
        plain = _FIGURE.sub("", text)
        if polarity not in _TURNED or "x" in flags or len(text) > 260:
            continue
        words = direction.findall(text)
        if len(words) == 1 and not _OTHER_VERDICTS.search(plain):
            turned = direction.sub(opposites[words[0].lower()], text)
            turned = _FIGURE.sub(lambda figure: _FIGURES[figure[0]], turned)
            yield Example(turned[0].upper() + turned[1:], _TURNED[polarity], flags)
            if re.search(r"\bsignificant[);]", text) and not re.search(r"ignificant(?![),;])", text):
                yield Example(text.replace("significant", "insignificant"), "neutral", flags)
        if words and "ratio" not in text and len(_ARMS.findall(text)) == 1:
            swapped = _ARMS.sub(r"\g<lead>\g<control>\g<link>\g<treatment>", text)
            yield Example(swapped, _TURNED[polarity], flags)


def made_up(count: int, rng: random.Random) -> Iterator[Example]:
    """Sentences from frames of our own, in pairs that differ in direction, over good and bad outcomes."""
    words = {kind: entries.split("; ") for kind, entries in (line.split(": ") for line in _lines("outcomes"))}
    frames = [line.split(": ", 1) for line in _lines("frames")]
    for label, frame in rng.choices(frames, k=count):
        kind, _, flags = label.partition("-")
        valence = rng.choices(["good", "bad", "adverse"], [5, 4, 1.5 if kind != "verdict" else 0])[0]
        treatment, other = rng.sample(words["treatment"], 2)
        control = rng.choice(words["control"])
        slots = {"T": treatment, "C": control, "B": rng.choice([control, control, other])}
        slots |= {"O": rng.choice(words[valence]), "S": rng.choice(words["setting"])}
        frame = _FREE_CHOICE.sub(lambda choice: rng.choice(choice[1].split("/")), frame)
        if valence == "adverse" and re.search(r"\bO\b", frame):
            flags += "a"
        style = rng.choice([None, None, 0, 1, 2])
        if kind not in ("change", "verdict"):
            yield Example(_filled(frame, slots, "level", style), kind, flags)
            continue
        for side, way in enumerate(("up", "down")):
            helps = (side == 0) == (kind == "verdict" or valence == "good")
            text = re.sub(r"\[([^|]*)\|([^\]]*)\]", rf"\{side + 1}", frame)
            # Figures follow the order of the arms, and a ratio is of the outcome, not of its fall.
            indirect = re.search(r"\bC\b|(?:reduction|decrease|fall|decline) in O (?:than|was)", frame)
            sentence = _filled(text, slots, way, style and (0 if indirect else style))
            yield Example(sentence, "positive" if helps else "negative", flags)


def _filled(frame: str, slots: dict[str, str], way: str, style: int | None) -> str:
    text = re.sub(r"\b[TCBOS]\b", lambda slot: slots[slot[0]], frame)
    text = text.replace("STAT", "" if style is None else _STATISTICS[way][style])
    text = re.sub(r"\b([Tt]he|more|less|higher|lower) the\b", r"\1", " ".join(text.split()))
    text = re.sub(r"\bof the (?:chance|likelihood|risk|incidence) of\b", "of", text).replace(" .", ".")
    return gist_of(text[0].upper() + text[1:])
