from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidenceqa.text.markup import normalise
from evidenceqa.text.sentences import split_sentences

PIECES = ["Pain", "fell", ". ", ".", "vs. ", "(", ")", "RESULTS: ", "0.5", " ", "\n\n", "D", "© ", "; ", "?"]


def split(raw):
    text = normalise(raw)
    return [text[span.start : span.end] for span in split_sentences(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Li et al. [2019] gave 5 mg i.v. vs. placebo (trial no. 12).", "Pain fell."],
        ["S. aureus and H. pylori were cleared.", "mRNA levels fell."],
        ["The ratio was low (p < 0. 001) at night.", "24 adults left."],
        ["It was given for 12 h.", "Sumatriptan followed."],
        ["Doses were 5 mg b.i.d.", "The pain eased."],
        ["It ran in the U.S. Army, e.g. Texas.", "Did it work?", "Yes."],
        ["All had a stray ( bracket.", "Sleep rose."],
        ["PAIN FELL WITH ASPIRIN.", "BLEEDING ROSE."],
        ["Serious harms: none.", "Safety: good."],
        ["PatientsLikeMe found 40 adults.", "MethodB failed.", "Rest (e.g., RICE, etc., Table 1) helped."],
        ["all took vitamin d.", "s. aureus and candida spp. were rare.", "it ran for 5 min. per day."],
        ["we gave 5 mg i.v. in saline vs. CBT (trial no. 12).", "pain fell.", "did it last?", "yes."],
        ["One sentence with no stop"],
        [],
    ],
)
def test_sentences_come_back_whole(sentences):
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (
            "All took vitamin D. Falls did not drop.CONCLUSIONS: No benefit.",
            ["All took vitamin D.", "Falls did not drop.", "No benefit."],
        ),
        (
            "Pain fell (P<0.01). Bleeding rose.<h4>Conclusions</h4>Use care.",
            ["Pain fell (P<0.01).", "Bleeding rose.", "Use care."],
        ),
        (
            "To test zinc.; 40 adults.; Colds were shorter.",
            ["To test zinc.", "40 adults.", "Colds were shorter."],
        ),
        (
            "OBJECTIVE: To test rest., METHODS: 40 adults (aged 20), RESULTS: Pain fell (P<0.01)., "
            "Conclusion(s): Take vitamin D., Copyright © 2020 A Press.",
            ["To test rest.", "40 adults (aged 20)", "Pain fell (P<0.01).", "Take vitamin D."],
        ),
        (
            "BackgroundSprains hurt.Materials and methodsWe gave vitamin D.Results120 adults healed.)"
            "Authors' main conclusionsA rest helps.LimitationsIt was small.Trial registrationNCT01234567.",
            [
                "Sprains hurt.",
                "We gave vitamin D.",
                "120 adults healed.)",
                "A rest helps.",
                "It was small.",
                "NCT01234567.",
            ],
        ),
        (
            "Pain fell. [ABSTRACT FROM AUTHOR] Copyright of J. Sprains is the property of A. "
            "Press. Do not copy."
            "\n\nCopyright of J. Sprains is the property of A Press" + " and others" * 20 + ". Print one.",
            ["Pain fell."],
        ),
        ("methods: we gave rest. results: pain fell.", ["we gave rest.", "pain fell."]),
        ("Pain fell. Copyright © 2020 A. B. Press Ltd. All rights reserved.", ["Pain fell."]),
        ("Pain fell. (PsycInfo Database Record (c) 2021 APA, all rights reserved)", ["Pain fell."]),
    ],
)
def test_labels_joints_and_notices_are_in_no_sentence(raw, expected):
    assert split(raw) == expected


def test_each_sentence_knows_its_section():
    text = "Background: Colds annoy. METHODS AND RESULTS: Zinc helped. It tasted bad.\n\nMANAGEMENT: Rest."
    assert [(span.heading, span.part) for span in split_sentences(text)] == [
        ("Background", "background"),
        ("METHODS AND RESULTS", "results"),
        ("METHODS AND RESULTS", "results"),
        ("MANAGEMENT", ""),
    ]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join).map(normalise))
def test_spans_are_in_order_and_trimmed(text):
    spans = split_sentences(text)
    assert all(first.end <= second.start for first, second in pairwise(spans))
    for span in spans:
        assert 0 <= span.start < span.end <= len(text)
        assert text[span.start : span.end] == text[span.start : span.end].strip()
