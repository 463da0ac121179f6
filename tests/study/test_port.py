"""prototype.jsonl holds what the prototype, from which the weights descend, gave for made-up texts."""

import json
from pathlib import Path

import pytest

import evidenceqa as eq
from evidenceqa.reader.network import shipped_network
from evidenceqa.reader.tokens import Tokens, joined_text
from evidenceqa.reading.analysis import reading_of
from evidenceqa.text.sentences import split_sentences

CASES = [*map(json.loads, Path(__file__).with_name("prototype.jsonl").read_text("utf-8").splitlines())]
SIGNS = {"better": ">", "no clear difference": "=", "improved": "^"}


@pytest.mark.parametrize("case", CASES, ids=[case["title"] for case in CASES])
def test_the_tokens_are_exactly_the_prototype_s(case):
    text = joined_text(case["title"], case["abstract"], split_sentences(case["abstract"]))
    tokens = Tokens(shipped_network().tokenizer, *text)
    assert tokens.ids.tolist() == case["ids"]
    assert {str(at): row for at, row in enumerate(tokens.features.tolist()) if any(row)} == case["features"]


@pytest.mark.parametrize("case", CASES, ids=[case["title"] for case in CASES])
def test_the_reading_is_the_prototype_s(case):
    study = eq.read_study(eq.Record(title=case["title"], abstract=case["abstract"]))
    assert reading_of(case["title"], case["abstract"]).design == case["design"]
    assert [arm.name.lower() for arm in study.arms] == case["arms"]
    assert [sentence.polarity for sentence in study.sentences] == case["classes"]
    turned = [f.mirrored() if f.guess == "worse" else f for f in study.findings]
    ours = [[f.outcome, f.arm.lower(), SIGNS[f.guess], *filter(None, [f.comparator.lower()])] for f in turned]
    assert [*map(unordered, ours)] == [*map(unordered, case["findings"])]


def unordered(finding):
    """No clear difference has no first arm."""
    return sorted(finding) if "=" in finding else finding
