"""Score read_question on the model-written questions: how often every part is right.

    python benchmarks/questions.py [--split test] [--show]

A question is right when its treatment, its comparator, and its other parts together each match the marked
words with a Dice overlap of 0.75. The marks keep misspellings, so the first figure counts a mended word as
wrong.
"""

import argparse
import re
import time

from evidenceqa.datasets.findings import load_questions
from evidenceqa.question import read_question

KINDS = {"works": "does it work", "better": "which is better", "what": "what works", "safe": "is it safe"}
GROUPS = {"treatment": "t", "comparator": "c", "other parts": "dop"}


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def matches(marked, read, typed):
    """Whether each group of parts is right. ``typed`` turns words of the reading back into those typed."""
    found = words(read.treatment), words(read.comparator), words(" ".join(read.parts[2:]))
    right = []
    for letters, ours in zip(GROUPS.values(), found, strict=True):
        ours = {typed.get(word, word) for word in ours}
        theirs = words(
            " ".join(marked.text[start:end] for part, start, end in marked.parts if part in letters)
        )
        right.append(2 * len(ours & theirs) >= 0.75 * (len(ours) + len(theirs)))
    return right


def main(split, show):
    questions = load_questions(split)
    read_question("Does loading count?")
    start = time.process_time()
    pairs = [(marked, read_question(marked.text)) for marked in questions]
    each = 1e3 * (time.process_time() - start) / len(pairs)
    strict = [matches(marked, read, {}) for marked, read in pairs]
    fair = [
        matches(marked, read, {meant.lower(): typed.lower() for typed, meant in read.corrections})
        for marked, read in pairs
    ]
    kinds = [
        ("other" if read.doubtful else read.kind) == KINDS.get(marked.kind, marked.kind)
        for marked, read in pairs
    ]
    figures = {
        "Every part right": list(map(all, strict)),
        "Every part right, with mended spellings as typed": list(map(all, fair)),
        **{f"  {name}": [right[place] for right in fair] for place, name in enumerate(GROUPS)},
        "Kind right": kinds,
    }
    print(f"{len(pairs)} {split} questions, {each:.0f} ms each")
    for name, right in figures.items():
        print(f"{name}: {sum(right) / len(right):.1%}")
    for (marked, read), right in zip(pairs, fair, strict=True):
        if show and not all(right):
            print(f"{marked.text}\n    {read.kind}: {' | '.join(read.parts)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--split", default="valid", choices=["valid", "test"])
    parser.add_argument("--show", action="store_true", help="list the misread questions")
    main(**vars(parser.parse_args()))
