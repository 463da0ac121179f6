import json
import random

import numpy as np
import pytest
from click.testing import CliRunner

import evidenceqa as eq
from evidenceqa.cli.main import main
from evidenceqa.evaluation.hedging import load_results
from evidenceqa.papers.szarvas.bootstrap import Ngrams, TrainingSet
from evidenceqa.papers.szarvas.learning import (
    credit_best,
    drop_covered,
    learn_keywords,
    mark_companions,
    reliable_phrases,
)
from evidenceqa.papers.szarvas.radiology import code_sentence
from evidenceqa.reading.hedges import Keyword, KeywordList, load_keywords

DRUGS = ("Zinc", "Honey", "Rest", "Heat", "Ice", "Massage", "Ginger", "Yoga")
ILLS = ("cough", "pain", "fever", "nausea", "cramp", "itch", "fatigue", "swelling")


def abstracts():
    """ "Perhaps" is a hedge that is no seed, and is met beside one."""
    rng = random.Random(0)
    frames = ["{} eased {} in week {}."] * 8 + [
        "{} eased {} in week {}, trials suggest.",
        "{} perhaps eased {} in week {}, trials suggest.",
        "{} perhaps eased {} in week {}.",
    ]
    made = (rng.choice(frames).format(rng.choice(DRUGS), rng.choice(ILLS), n) for n in range(1500))
    return [" ".join(five) for five in zip(*[made] * 5, strict=True)]


def training_set(speculative, factual):
    sentences = [*speculative, *factual]
    rows = np.arange(len(sentences))
    return TrainingSet(Ngrams(sentences), rows, rows < len(speculative))


def phrases(training, columns):
    return set(map(training.ngrams.phrase, columns))


def test_step_one_keeps_what_is_frequent_and_nearly_always_speculative():
    training = training_set(["might"] * 20 + ["often"] * 9 + ["rare"] * 2, ["might", "often", "often"])
    assert phrases(training, reliable_phrases(training)) == {"might"}  # 20/21 passes 0.94, and 9/11 does not


def test_step_two_takes_credit_from_a_word_that_only_keeps_good_company():
    training = training_set(["may, might, gene"] * 6 + ["may", "might"] * 3, ["fact"] * 6)
    reliable = reliable_phrases(training)
    assert phrases(training, reliable) == {"may", "might", "gene"}
    assert phrases(training, credit_best(training, reliable)) == {"may", "might"}


def test_step_three_drops_a_phrase_that_its_own_word_covers():
    training = training_set(["may be"] * 5 + ["not clear"] * 5, ["be", "not", "clear"] * 5)
    assert phrases(training, drop_covered(training, reliable_phrases(training))) == {"may", "not clear"}


def test_a_hedge_that_is_no_seed_is_learned_and_an_unreliable_outside_word_is_not():
    learned = learn_keywords(abstracts(), dictionary=["eased"])
    assert {"suggest", "perhaps"} <= set(learned.phrases)
    sentences = ["Tea perhaps helps.", "Zinc eased cough."]
    assert eq.is_hedged(sentences, keywords=learned) == [True, False]


def test_a_word_that_only_keeps_company_with_hedges_is_listed_but_not_in_use():
    sentences = ["Trials suggest that diuretics may help.", "We reckon that diuretics help."]
    words = ("that", "diuretics", "may", "reckon")
    learned = KeywordList(
        (Keyword("rare", 0.1, 4, "learned"), *(Keyword(w, 0.9, 9, "learned") for w in words))
    )
    checked = KeywordList.from_json(mark_companions(learned, sentences, seeds=["reckon"]).to_json())
    assert checked.phrases == ["may", "reckon"]
    assert [k.phrase for k in checked.review_order] == ["may", "reckon", "that", "diuretics", "rare"]
    assert "diuretics" in checked.review(accept="diuretics").phrases


def test_a_seed_is_in_use_although_its_companion_took_all_its_weight():
    verbs = ["suggest"] * 20 + ["suggests"] * 10 + ["suggested"] * 10
    learned = learn_keywords([f"{n} {verb} that {n}. Arm {n} ate." for n, verb in enumerate(verbs)], rounds=0)
    assert set(learned.phrases) == set(verbs)
    assert [keyword.phrase for keyword in learned.keywords if keyword.source == "companion"] == ["that"]


def test_too_few_seeds_are_named_as_the_cause():
    with pytest.raises(eq.EvidenceError, match="Of these 2 sentences"):
        learn_keywords(["The data suggest that rest helps the back. Nobody was harmed by it."])


def test_a_review_is_saved_with_who_made_it(tmp_path):
    reviewed = load_keywords().review(accept=["in theory"], reject=["may"])
    loaded = load_keywords(reviewed.save(tmp_path / "list.json"))
    assert loaded == reviewed
    assert loaded.reviewers == ("model", "user")
    assert eq.is_hedged(["In theory it helps.", "It may help."], keywords=loaded) == [True, False]


@pytest.mark.parametrize(
    ("content", "cause"), [("[]", "not a saved keyword list"), ('{"format": 99}', "newer evidenceqa")]
)
def test_a_file_that_is_no_keyword_list_is_refused(content, cause):
    with pytest.raises(eq.EvidenceError, match=cause):
        KeywordList.from_json(content)


def test_the_commands_learn_review_and_use_a_list(tmp_path):
    source, out = tmp_path / "own.jsonl", str(tmp_path / "own-hedges.json")
    source.write_text("\n".join(json.dumps({"abstract": text}) for text in abstracts()), encoding="utf-8")

    def run(*arguments):
        return CliRunner().invoke(main, ["hedges", *map(str, arguments)])

    assert run("learn", source, "--out", out).exit_code == 0
    assert "--force" in run("learn", source, "--out", out).output
    assert run("review", out, "--reject", "perhaps").exit_code == 0
    cues = {line.split("\t")[1] for line in run("mark", source, "--keywords", out).output.splitlines()}
    assert any("suggest" in cue for cue in cues)
    assert "perhaps" not in cues


def test_the_coder_leaves_out_denied_and_hedged_findings():
    hedges = KeywordList().review(accept=["possible"])
    text = "Cardiomegaly with possible pneumonia."
    assert code_sentence(text) == {"Cardiomegaly", "Pneumonia"}
    assert code_sentence(text, hedges.find_cues(text)) == {"Cardiomegaly"}
    assert code_sentence("No pneumonia.") == set()


def test_the_shipped_results_hold_each_row_of_the_paper_s_table():
    table = str(load_results().table("stages"))
    assert all(name in table for name in ("Light", "Medlock and Briscoe", "FlyBase", "BMC"))
