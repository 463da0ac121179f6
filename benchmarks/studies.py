"""Score the study reader, eq.find and eq.analyze against held-out labels.

    python benchmarks/studies.py [design] [find] [doctors] [--split train|validation|test]

Design and size are scored on model-labelled abstracts, from their title and text with no metadata. The other
two use Evidence Inference's prompts whose evidence lies in the abstract, which doctors labelled.
"""

import argparse
from collections import Counter

import evidenceqa as eq
from evidenceqa.datasets.expert_labels import fetch_prompts
from evidenceqa.datasets.studies import fetch_studies

SHARED_OPENING = 25  # characters of a passage that place it in a sentence


def share(flags):
    flags = list(flags)
    return f"{sum(flags) / len(flags):.3f} ({sum(flags)} of {len(flags)})"


def cites(prompt, sentence):
    """Whether a sentence overlaps the doctors' evidence."""
    return any(
        passage[1:SHARED_OPENING] in sentence.text or sentence.text[1:SHARED_OPENING] in passage
        for passage in prompt.evidence
    )


def design(split):
    if split == "validation":
        print("The labels of design and size have no validation split.")
        return
    pairs = [(label, eq.read_study(label.record)) for label in fetch_studies(split)]
    print("Design right:", share(label.design == read.design for label, read in pairs))
    for name in ("randomised trial", "systematic review"):
        given = (label.design == name for label, read in pairs if read.design == name)
        found = (read.design == name for label, read in pairs if label.design == name)
        print(f"  {name}: precision {share(given)}, recall {share(found)}")
    print("Size right where shown:", share(r.size in label.sizes for label, r in pairs if r.size))
    print("Size shown where printed:", share(bool(read.size) for label, read in pairs if label.sizes))
    print("A review's studies right:", share(r.studies in la.studies for la, r in pairs if r.studies))


def find(split):
    prompts = [prompt for prompt in fetch_prompts(split) if prompt.evidence]
    prompts = [prompt for prompt in prompts if prompt.treatment.lower() != prompt.comparator.lower()]
    found = [
        eq.find(p.record, outcome=p.outcome, treatment=p.treatment, comparator=p.comparator) for p in prompts
    ]
    pairs = list(zip(prompts, found, strict=True))
    print("eq.find, direction right:", share(p.direction == f.direction for p, f in pairs))
    print("  the opposite:", share({p.direction, f.direction} == {"higher", "lower"} for p, f in pairs))
    print("  not reported:", share(f.sentence is None for f in found))
    print("  a sentence that the doctors cited:", share(cites(p, f.sentence) for p, f in pairs if f.sentence))


def doctors(split):
    """Higher is not better, so the two sets of labels meet only on whether there is a difference."""
    tally = Counter()
    for prompt in fetch_prompts(split):
        cited = [sentence for sentence in eq.analyze(prompt.record) if cites(prompt, sentence)]
        if len(cited) != 1:
            continue
        sentence = cited[0]
        if sentence.polarity == "none":
            tally["read as no clinical outcome"] += 1
        elif sentence.mixed:
            tally["marked as mixed"] += 1
        elif (sentence.polarity == "neutral") == (prompt.direction == "no clear difference"):
            tally["agreed"] += 1
        else:
            tally[f"contradicted, {'confidently' if sentence.confident else 'not confidently'}"] += 1
    print(f"Difference or none, in {tally.total()} prompts with one sentence of evidence:", dict(tally))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (design, find, doctors)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", nargs="*", default=list(parts))
    parser.add_argument("--split", default="test", choices=["train", "validation", "test"])
    options = parser.parse_args()
    for name in options.what:
        parts[name](options.split)
