from dataclasses import replace

import lxml.html
import pytest
from made_answers import (
    BETTER,
    CONCLUSION,
    DESIGN,
    DOLLARS,
    HARM,
    NAUSEA,
    SCRIPT,
    WORSE,
    answer_of,
    study,
    whole_answer,
)

from evidenceqa.display import html, text, wording
from evidenceqa.display.look import plot_style, show
from evidenceqa.display.page import Page
from evidenceqa.records import Record

ADVERSE = {"section": "side effects"}


def tree(answer):
    return lxml.html.fromstring(html.render(answer))


def texts(root, path):
    return [" ".join(node.text_content().split()) for node in root.xpath(path)]


def layout(page):
    return [(part.heading, [q.text for card, _ in part.entries for q in card.quotes]) for part in page.parts]


def test_the_page_has_its_parts_in_order():
    root = tree(whole_answer())
    assert texts(root, "//h1 | //h2") == [
        "Does zorblax help sprains?",
        "What the studies found",
        "What the reviews conclude",
        "Compared with placebo",
        "Compared with rest",
        "Side effects",
    ]
    overview = texts(root, "//section[@class='eq-overview']")[0]
    for words in (
        "1 systematic review and 2 randomised trials",
        "50 of 1,240 read",
        "2026-03-04",
        "retracted",
    ):
        assert words in overview
    assert "not a systematic review" in texts(root, "//p")[-1]


def test_a_card_says_who_was_studied_and_how():
    card = texts(tree(whole_answer()), "//article")[1]
    for words in ("Author2 2010", "Randomised trial", "120 participants", "adults with a sprain", "(5 mg)"):
        assert words in card
    assert "https://pubmed.ncbi.nlm.nih.gov/2/" in tree(whole_answer()).xpath("//a/@href")


@pytest.mark.parametrize("group_by", ["study", "finding"])
def test_every_quote_is_shown_once_and_whole(group_by):
    answer = whole_answer()
    root = lxml.html.fromstring(html.render_body(Page(answer.with_grouping(group_by))))
    assert HARM in texts(root, "//blockquote")
    assert sorted(texts(root, "//blockquote")) == sorted(quote.text for quote in answer.sentences)


def test_a_class_has_a_sign_and_words_as_well_as_a_colour():
    marks = texts(tree(whole_answer()), "//article//span[@class='eq-mark']")
    assert set(marks) == {"▲Better than placebo", "▼Worse than rest", "◆Side effects: more than placebo"}


def test_hedge_cues_are_underlined():
    assert texts(tree(whole_answer()), "//blockquote/u") == ["may"]
    assert "\x1b[4mmay\x1b[0m" in text.render(Page(whole_answer()), colour=True)
    assert "Hedged: may" in str(whole_answer())


def test_the_abstract_is_whole_with_its_quotes_highlighted():
    details = tree(whole_answer()).xpath("//article//details")[1]
    assert texts(details, "./div") == [f"{DESIGN} {DOLLARS} {NAUSEA}"]
    assert texts(details, ".//mark") == [DOLLARS, NAUSEA]


@pytest.mark.parametrize("editable", [False, True])
def test_markup_in_any_field_stays_text(editable):
    attack = f'"><img src=x onerror=alert(1)>{SCRIPT}'
    card = study(
        attack, (f"Pain fell {attack}.", BETTER | {"comparator": attack}), title=attack, arms=(attack,)
    )
    answer = answer_of(card, text=attack, treatment=attack, source=attack, left_out=[(card.record, attack)])
    root = lxml.html.fromstring(html.render_body(Page(answer), editable=editable))
    assert not root.xpath("//script | //img | //*[@onerror] | //a")
    assert texts(root, "//h1") == [attack]
    assert texts(root, "//blockquote") == [card.record.abstract]


def test_a_terminal_is_sent_no_control_characters():
    answer = answer_of(study(1, (HARM, WORSE), arms=("a\x1b[2Jb",)), text="Why\x1b]0;x\x07 \x9b?")
    assert "a[2Jb" in str(answer)
    assert not set(str(answer)) & {"\x1b", "\x07", "\x9b"}


def test_text_gives_each_quote_on_one_line_with_its_pmid():
    assert f"“{HARM}” [PMID 3]" in str(whole_answer())
    assert max(map(len, text.render(Page(whole_answer()), width=50).splitlines())) <= 50


def test_a_change_within_one_arm_does_not_look_like_a_benefit():
    answer = answer_of(study(1, ("Pain fell from baseline.", BETTER | {"detail": "within one arm"})))
    assert not tree(answer).xpath("//article//*[contains(@class, 'eq-benefit')]")
    assert "○ Improved within one arm" in str(answer)


@pytest.mark.parametrize(
    ("asked", "own", "expected"),
    [
        ("zorblax", "Zorblax", "Better than placebo"),
        ("zorblax", "quinbar", "Quinbar · Better than placebo"),
        ("zorblax plus quinbar", "quinbar", "Quinbar · Better than placebo"),
        ("", "β-blockers", "β-blockers · Better than placebo"),
    ],
)
def test_a_label_names_its_treatment_unless_that_is_the_asked_one(asked, own, expected):
    card = study(1, (DOLLARS, BETTER), treatment=own)
    assert wording.label(answer_of(card, treatment=asked).question, card, card.quotes[0]) == expected


def test_the_asked_outcome_leads_a_question_about_safety():
    card = study(1, (DOLLARS, BETTER), (NAUSEA, ADVERSE), (HARM, WORSE | {"on_outcome": True}))
    answer = answer_of(card, kind="is it safe", outcome="relapse")
    expected = [("Relapse", [HARM]), ("Side effects", [NAUSEA]), ("Compared with placebo", [DOLLARS])]
    assert layout(Page(answer)) == expected


def test_no_side_effects_is_said_not_to_mean_safe():
    part = Page(answer_of(study(1, (DOLLARS, BETTER)))).parts[-1]
    assert part.heading == "Side effects"
    assert "does not mean that the treatment is safe" in part.note


def test_indirect_evidence_stands_apart_however_quotes_are_grouped():
    answer = answer_of(
        study(1, (HARM, WORSE)), study(2, (DOLLARS, BETTER), (NAUSEA, ADVERSE), indirect="in rats")
    )
    apart = ("Indirect evidence", [DOLLARS, NAUSEA])
    assert layout(Page(answer.with_grouping("finding"))) == [("Worse", [HARM]), apart]
    assert layout(Page(answer))[-1] == apart
    assert "Indirect: in rats." in str(answer)


def test_which_is_best_gets_a_table_in_the_order_of_the_alphabet():
    cards = study(1, (HARM, WORSE)), study(2, (CONCLUSION, BETTER), treatment="quinbar")
    root = tree(answer_of(*cards, treatment="", kind="what works"))
    assert texts(root, "//table[@class='eq-pairings']/tbody//th") == ["Quinbar", "placebo", "Zorblax", "rest"]
    assert texts(root, "//table[@class='eq-pairings']//blockquote") == [CONCLUSION, HARM]


def test_a_filter_is_stated_on_the_page():
    answer = whole_answer().with_wording("hedged").with_years(2005, None)
    assert "Limited to hedged quotes; studies from 2005." in str(answer)


def test_pubmed_is_credited_and_its_query_shown():
    answer = answer_of(study(1, (HARM, WORSE)), source="PubMed")
    answer = replace(
        answer, search=replace(answer.search, query="zorblax[tiab]", translation="zorblax[Title]")
    )
    for page in (str(answer), html.render(answer)):
        assert "National Library of Medicine" in page
        assert page.index("zorblax[tiab]") < page.index("zorblax[Title]")


def test_an_empty_answer_says_so():
    for page in (str(answer_of()), html.render(answer_of())):
        assert "does not show that no evidence exists" in page


def test_digests_are_marked_and_real_records_are_not():
    cards = texts(tree(whole_answer(paraphrase=True)), "//article")
    assert {"Model-written paraphrase" in card for card in cards} == {True}
    assert "model-written paraphrase" in str(whole_answer(paraphrase=True))
    assert "paraphrase" not in str(whole_answer())


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"authors": ("van der Author AB",), "year": 2001, "pmid": "5"}, "van der Author 2001, PMID 5"),
        ({"authors": ("The Sprain Group",), "doi": "10.1/x"}, "The Sprain Group, doi:10.1/x"),
        ({"title": "Rest"}, "Rest"),
        ({}, "Untitled record"),
    ],
)
def test_a_record_is_cited_by_what_it_has(fields, expected):
    assert wording.cite(Record(**fields)) == expected


def test_a_plot_takes_the_colours_of_the_theme():
    from matplotlib.figure import Figure

    with plot_style():
        figure = Figure()
        figure.subplots().set_title(f"$1 and $2 {SCRIPT}")
    svg = show(figure, 'A "plot"').body
    assert "var(--eq-muted)" in svg
    assert "#ffffff" not in svg
    assert "$1 and $2 &lt;script&gt;" in svg
    assert 'aria-label="A &quot;plot&quot;"' in svg
