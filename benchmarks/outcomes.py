"""Score eq.analyze on the test abstracts, and the effect reader on the third of its labels set aside."""

import argparse

import numpy as np
from sklearn.metrics import f1_score

import evidenceqa as eq
from evidenceqa.datasets.abstracts import fetch_abstracts, pair_sentences
from evidenceqa.text.effects import read_effects
from evidenceqa.text.sentences import split_sentences

PARTS = ("inquiries", "trials", "harm-rich")


def paired(abstracts, method):
    """(part, label, our sentence) for each labelled sentence. One that we lack counts as no outcome."""
    records = [abstract.record for abstract in abstracts]
    for abstract, record, sentences in zip(
        abstracts, records, eq.analyze(records, method=method), strict=True
    ):
        unquoted = eq.Sentence(record=record, start=0, end=0, confident=True)
        for label, index in zip(abstract.sentences, pair_sentences(abstract, record), strict=True):
            yield abstract.part, label, unquoted if index is None else sentences[index]


def measures(rows):
    truth = np.array([label.polarity for _, label, _ in rows])
    ours = np.array([sentence.polarity for *_, sentence in rows])
    sure = np.array([sentence.confident for *_, sentence in rows])
    chance = np.array([max(sentence.probabilities) for *_, sentence in rows])
    harms, outcomes = truth == "negative", truth != "none"
    bins = np.minimum((chance * 10).astype(int), 9)

    def of_harms(polarity):
        count = (harms & sure & (ours == polarity)).sum()
        return f"{count / harms.sum():.1%} ({count} of {harms.sum()})"

    def flag_f1(letter, name):
        return f1_score([letter in label.flags for _, label, _ in rows], [getattr(s, name) for *_, s in rows])

    return {
        "Sentences": len(rows),
        "Outcome or not, error": f"{(outcomes != (ours != 'none')).mean():.1%}",
        "Four classes, error": f"{(truth != ours).mean():.1%}",
        "Harm F1": f"{f1_score(harms, ours == 'negative'):.3f}",
        "Outcomes given a confident class": f"{(sure & (ours != 'none'))[outcomes].mean():.1%}",
        "Harms called a confident benefit": of_harms("positive"),
        "Harms called a confident neutral": of_harms("neutral"),
        "Confident outcome classes that are right": f"{(truth == ours)[sure & (ours != 'none')].mean():.1%}",
        "Calibration error": f"{np.abs(np.bincount(bins, chance - (truth == ours))).sum() / len(rows):.3f}",
        "`adverse` F1": f"{flag_f1('a', 'adverse'):.2f}",
        "`mixed` F1": f"{flag_f1('x', 'mixed'):.2f}",
    }


def report_classes(method):
    rows = list(paired(fetch_abstracts("test"), method))
    groups = {"all": PARTS, "outside harm-rich": PARTS[:2]} | {part: (part,) for part in PARTS}
    columns = {name: measures([row for row in rows if row[0] in parts]) for name, parts in groups.items()}
    print(f"| {method} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for measure in columns["all"]:
        print(f"| {measure} | {' | '.join(str(column[measure]) for column in columns.values())} |")


def report_effects():
    """The reader was developed on the abstracts whose PMID is not a multiple of three."""
    truth, ours = set(), set()
    for abstract in fetch_abstracts("train"):
        if int(abstract.pmid) % 3 or all(label.effects is None for label in abstract.sentences):
            continue
        record = abstract.record
        spans = split_sentences(record.abstract)
        for label, index in zip(abstract.sentences, pair_sentences(abstract, record), strict=True):
            if label.effects is not None:
                found = (
                    ()
                    if index is None
                    else read_effects(record.abstract, spans[index].start, spans[index].end)
                )
                place = abstract.pmid, index
                truth |= {(place, *effect) for effect in label.effects}
                ours |= {(place, e.measure, e.estimate, e.low, e.high) for e in found if e.low is not None}
    for name, first in (("measure and numbers", 1), ("numbers", 2)):
        expected, found = ({(row[0], *row[first:]) for row in rows} for rows in (truth, ours))
        right = len(expected & found)
        precision, recall = right / len(found), right / len(expected)
        print(f"Effects, {name}: precision {precision:.3f}, recall {recall:.3f} of {len(expected)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", default=["default", "paper", "effects"])
    for what in parser.parse_args().what:
        if what == "effects":
            report_effects()
        else:
            report_classes(what)
