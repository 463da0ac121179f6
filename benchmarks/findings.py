"""Score answer.findings on the findings benchmark: whose side each result is on, and whose each figure is.

    python benchmarks/findings.py [--split valid]

Each active arm of each study is asked for by its fullest name. The labels are model-labelled.
"""

import argparse

import evidenceqa as eq
from evidenceqa.datasets.findings import fetch_details, fetch_findings
from evidenceqa.evaluation.readers import count_details, score_findings
from evidenceqa.reading.analysis import reading_of
from evidenceqa.text.numbers import count_at

COARSE = {
    "rct": ["randomised trial"],
    "ct": ["controlled trial"],
    "unc": ["uncontrolled trial"],
    "obs": ["observational study"],
    "sr": ["systematic review", "pooled analysis"],
    "rev": ["narrative review", "guideline"],
    "case": ["case report"],
    "lab": ["animal or laboratory study"],
}


def main(split):
    labelled = fetch_findings(split)
    pairs = list(zip(labelled, eq.read_study([each.record for each in labelled]), strict=True))
    scores = score_findings(labelled)
    print(f"{len(labelled)} studies\n{scores}\n{dict(scores.counts)}")
    designs = [
        read.design in COARSE.get(each.study["design"], [each.study["design"]]) for each, read in pairs
    ]
    sizes = [
        bool(each.study["size"]) and count_at(each.text, each.study["size"][0]) == read.size
        for each, read in pairs
        if read.size
    ]
    print(f"Design: {sum(designs) / len(designs):.3f}\nSize, where shown: {sum(sizes) / len(sizes):.3f}")
    print(
        f"Size shown, of those printed: {len(sizes) / sum(bool(each.study['size']) for each in labelled):.3f}"
    )


def details(split):
    readings = [(each, reading_of(each.record.title, each.record.abstract)) for each in fetch_details(split)]
    counts = count_details((each, reading.details, reading.shares) for each, reading in readings)
    for kind in sorted({kind for kind, _ in counts}):
        right, shown, found, labelled = (
            counts[kind, name] for name in ("right", "shown", "found", "labelled")
        )
        print(f"{kind:10} right: {right} of {shown}; found: {found} of {labelled}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--split", default="test", choices=["valid", "test"])
    main(split := parser.parse_args().split)
    details(split)
