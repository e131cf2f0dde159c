import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import chains
from chains import attribution, case
from chains.case import sections
from chains.case.markers import Presence, signed_g2
from chains.case.marking import mark_tokens
from chains.errors import InputError
from chains.reading import Text
from tests.attribution.authors import WORDS, write

PROSE = write("Bram", 900, 50)


def test_the_shares_add_up_to_the_difference_of_the_scores(fit, concordance):
    scores = {one.name: one.score for one in fit.judge(PROSE).candidates}
    weighing = case.weigh(fit, concordance, PROSE, "Cleo", "Bram")
    assert weighing.lead == pytest.approx(scores["Cleo"] - scores["Bram"], abs=1e-3)
    by_view = np.sum(list(weighing.views.values()), axis=0)
    assert by_view == pytest.approx([scores[name] for name in weighing.candidates], abs=1e-3)
    section = sections.evidence_section(weighing)
    assert section.lead.startswith("The evidence puts Bram ahead of Cleo")
    assert section.charts[0].series[1].y[-1] == pytest.approx(weighing.lead, abs=1e-3)


def test_a_phrase_is_worth_the_shares_of_its_uses(fit, concordance):
    weighing = case.weigh(fit, concordance, PROSE)
    assert weighing.candidates[0] == "Bram"
    assert {np.sign(one.share) for one in weighing.phrases} == {1, -1}
    for one in weighing.phrases:
        uses = [use.span(1) for use in re.finditer(rf"\b(?=({one.phrase})\b)", PROSE.lower())]
        shares = [weighing.shares[(weighing.starts >= a) & (weighing.ends <= b)].sum() for a, b in uses]
        assert (one.times, one.share) == (len(uses), pytest.approx(sum(shares), abs=1e-4))


@pytest.mark.parametrize(
    ("pair", "cause"), [(("Ada", "Ada"), "two different"), (("Zed", ""), "not a candidate")]
)
def test_a_pair_must_be_two_candidates(fit, concordance, pair, cause):
    with pytest.raises(InputError, match=cause):
        case.weigh(fit, concordance, PROSE, *pair)


def test_a_lead_that_rests_on_subject_matter_is_called_topical(fit, concordance):
    def about(topic, seed):
        """One style, with one word in twelve replaced by a rare word of the topic."""
        words, random = write("Ada", 1200, seed).split(), np.random.default_rng(seed)
        for place in range(0, len(words), 12):
            words[place] = topic + random.choice(WORDS[:60])
        return " ".join(words)

    topics = ("sea", "law")
    known = [
        Text(f"{t}{n}", about(t, 10 * len(t + "x" * i) + n), t)
        for i, t in enumerate(topics)
        for n in range(4)
    ]
    topical = case.weigh(attribution.fit(known), case.Concordance.of(known), about("sea", 99))
    assert topical.candidates[0] == "sea"
    assert "Topic rather than style" in sections.evidence_section(topical).warnings[0]
    assert not sections.evidence_section(case.weigh(fit, concordance, PROSE)).warnings


def test_counts_and_passages_are_those_of_the_known_texts(tmp_path):
    works = {"a1": "The cat sat. the CAT ran on the", "a2": "cat and the dog", "b": "A cat."}
    made = case.Concordance.of(Text(name, prose, name[0]) for name, prose in works.items())
    made.save(tmp_path / "saved")
    for known in (made, case.Concordance.load(tmp_path / "saved", made.read)):
        usage = case.look_up(known, "unseen the cat", ["a", "b"])
        found = [[(count.times, count.chances) for count in run.counts] for run in usage.runs]
        assert found == [[(3, 13), (1, 3)], [(2, 4), (0, 0)], [(0, 0), (0, 0)]]
        assert [one.match for one in usage.passages["a"]] == ["The cat", "the CAT"]
        assert [(str(one), one.work, one.start) for one in usage.passages["b"]] == [("A cat.", "b", 2)]
    with pytest.raises(InputError, match="from one to"):
        case.look_up(made, " ", ["a"])


def test_a_habit_marks_an_author_and_a_name_or_one_works_subject_does_not(known):
    def salted(text):
        extra = " whilst Zorro" + " whale" * text.name.endswith("0.txt")
        return replace(text, prose=text.prose.replace(".", f"{extra}.")) if text.author == "Ada" else text

    presence = Presence(case.Concordance.of(map(salted, known)), ["Ada", "Bram"], 1)
    markers = presence.markers("Ada", 50)
    assert (markers[0].phrase, markers[0].others_rate, markers[0].example.match) == ("whilst", 0, "whilst")
    assert not {"zorro", "whale"} & {marker.phrase for marker in markers}


def test_g2_is_the_log_likelihood_ratio():
    expected = chi2_contingency([[3, 17], [20, 10]], correction=False, lambda_="log-likelihood").statistic
    assert signed_g2(np.array([3]), np.array([20]), np.array([20]), 30) == pytest.approx([-expected])


def test_a_part_of_the_text_is_escaped_and_carries_the_running_total():
    starts = np.array([0, 2, 5, 7])
    html = mark_tokens("<\n\nb c", 2, starts, starts + 1, np.array([1, 2, -4, 0.0]), ["x", "y"])
    assert re.findall(r'data-total="(.*?)"', html) == ["+3.00", "-1.00"]
    assert ">&lt;</span></p>" in html
    assert '<span class="y level-4" data-at="5">b</span> <span data-at="7">c</span>' in html


def test_upon_and_whilst_surface_in_the_federalist(real_data):
    known = chains.read(real_data / "problems/federalist/known.zip")
    papers = chains.read(real_data / "problems/federalist/questioned.zip")
    fit, concordance = attribution.fit(known), case.Concordance.of(known)
    weighings = [case.weigh(fit, concordance, paper.prose, "Madison", "Hamilton") for paper in papers]
    strongest = {(one.phrase, one.share > 0) for weighing in weighings for one in weighing.phrases}
    assert {("whilst", True), ("upon", False)} <= strongest
    habits = {habit.marker.phrase: habit.marker.author for habit in weighings[0].habits}
    assert (habits["upon"], habits["whilst"]) == ("Hamilton", "Madison")
