import pytest

import evidenceqa as eq
from evidenceqa.reading.study import Arm, Study
from evidenceqa.reading.treatments import match_arms

KINDS = {"P": "placebo", "U": "usual care", "W": "stopping"}


def study_of(arms, design="randomised trial", glossary=()):
    """Arms are parted by ";" and their wordings by "|". "P:", "U:" and "W:" give an arm's kind."""
    made = []
    for kind, _, wordings in (arm.rpartition(":") for arm in arms.split("; ")):
        names = tuple(wordings.split("|"))
        made.append(
            Arm(name=names[0], wordings=names, reported_as=names[-1:], kind=KINDS.get(kind, "active"))
        )
    return Study(record=eq.Record(), design=design, arms=tuple(made), glossary=glossary)


@pytest.mark.parametrize(
    ("treatment", "arms", "use", "found"),
    [
        ("Tylenol", "paracetamol; ibuprofen", "tested", ["paracetamol"]),
        ("metoprolol", "metoprolol succinate; P:placebo", "tested", ["metoprolol succinate"]),
        ("beta-blockers", "atenolol; carvedilol; P:placebo", "tested", ["atenolol", "carvedilol"]),
        ("yoga", "group 1|hatha yoga; U:waiting list", "tested", ["group 1"]),
        ("vitamin A", "vitamin E; vitamin A", "tested", ["vitamin A"]),
        ("drug B", "drug A; drug B", "tested", ["drug B"]),
        ("acupuncture", "acupuncture; P:sham acupuncture", "tested", ["acupuncture"]),
        ("placebo", "aspirin; P:matching tablets", "tested", ["matching tablets"]),
        ("aspirin or warfarin", "aspirin; warfarin; P:placebo", "tested", ["aspirin", "warfarin"]),
        ("atorvastatin 80 mg", "atorvastatin 10 mg; atorvastatin 80 mg", "tested", ["atorvastatin 80 mg"]),
        ("aspirin", "aspirin; aspirin plus warfarin; P:placebo", "tested", ["aspirin"]),
        ("aspirin plus warfarin", "aspirin; warfarin + aspirin", "tested", ["warfarin + aspirin"]),
        ("aspirin alone", "aspirin; aspirin plus warfarin", "tested", ["aspirin"]),
        ("stopping statins", "simvastatin; W:simvastatin withdrawal", "tested", ["simvastatin withdrawal"]),
        ("warfarin", "aspirin; aspirin plus warfarin", "added", ["aspirin plus warfarin"]),
        ("aspirin", "aspirin plus warfarin; P:placebo", "in a combination", ["aspirin plus warfarin"]),
        ("exercise", "diet plus exercise; U:usual care", "in a combination", ["diet plus exercise"]),
        ("statins", "W:stopping statins; U:usual care", "stopped", ["stopping statins"]),
        ("aspirin", "aspirin; aspirin plus warfarin", "in every arm", ["aspirin"]),
        ("statins", "atorvastatin; pravastatin", "in every arm", ["atorvastatin", "pravastatin"]),
        ("aspirin", "aspirin|aspirin plus warfarin; P:placebo", "in a combination", ["aspirin"]),
        (
            "infliximab",
            "infliximab plus methotrexate|infliximab; P:placebo",
            "tested",
            ["infliximab plus methotrexate"],
        ),
        ("valsartan", "sacubitril/valsartan; enalapril", "in a combination", ["sacubitril/valsartan"]),
        ("steroids", "early steroid withdrawal; U:usual care", "stopped", ["early steroid withdrawal"]),
        ("salt restriction", "salt restriction; U:usual diet", "tested", ["salt restriction"]),
        ("salt", "salt restriction; U:usual diet", "in no arm", []),
        ("testosterone", "testosterone suppression; P:placebo", "in no arm", []),
        ("aldosterone", "aldosterone antagonist; P:placebo", "in no arm", []),
        ("opioids", "opioid-sparing analgesia; U:usual care", "in no arm", []),
        ("interleukin-6", "anti-interleukin-6 antibody; P:placebo", "in no arm", []),
        ("low-fat diet", "high-fat diet; U:usual care", "in no arm", []),
        ("laparoscopic hernia repair", "open hernia repair; U:watchful waiting", "in no arm", []),
        ("atenolol", "beta-blockers; P:placebo", "in no arm", []),
        ("omeprazole", "esomeprazole; lansoprazole", "in no arm", []),
        ("calcium", "calcium channel blockers; P:placebo", "in no arm", []),
        ("statins", "non-statin therapy; P:placebo", "in no arm", []),
        ("aspirin plus warfarin", "aspirin; P:placebo", "in no arm", []),
        ("depot antipsychotics", "oral olanzapine; U:depot control group", "in no arm", []),
    ],
)
def test_the_treatment_is_found_among_the_arms(treatment, arms, use, found):
    match = match_arms(treatment, study_of(arms))
    assert (match.use, [arm.name for arm in match.arms]) == (use, found)


def test_the_study_s_own_abbreviations_are_spelled_out():
    study = study_of("PT; U:rest", glossary=(("PT", "phototherapy"),))
    assert [len(match_arms(name, study).arms) for name in ("phototherapy", "physical therapy")] == [1, 0]


@pytest.mark.parametrize(
    ("asked", "other"),
    [
        ("sumatriptan 100 mg", True),
        ("sumatriptan 50 mg", False),
        ("sumatriptan 0.05 g", False),
        ("sumatriptan 50 g", True),
        ("subcutaneous sumatriptan", True),
    ],
)
def test_another_regimen_is_named(asked, other):
    study = Study(
        record=eq.Record(), arms=(Arm(name="oral sumatriptan", dose="25 or 50 mg"), Arm(name="aspirin"))
    )
    assert match_arms(asked, study).other_regimen is other
