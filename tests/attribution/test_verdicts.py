import json
import textwrap
from dataclasses import asdict, replace

import numpy as np
import pytest

from chains import attribution, limits
from chains.errors import InputError
from chains.reading import Text
from tests.attribution.authors import NAMES, corpus, write


@pytest.mark.parametrize("author", NAMES)
def test_names_the_author(fit, author):
    verdict = fit.judge(write(author, 600, 99))
    assert (verdict.verdict, verdict.reason, verdict.delta_best) == (author, "attributed", author)
    assert verdict.someone_else + sum(one.probability for one in verdict.candidates) == pytest.approx(1)


def test_strangers_are_seldom_named_unless_the_set_is_closed(fit):
    proses = [write(f"Stranger {n}", 600, 1) for n in range(300)]
    assert np.mean([bool(fit.judge(prose).verdict) for prose in proses]) <= 0.3
    assert all(fit.judge(prose, closed=True).verdict for prose in proses[:10])


def test_claims_no_more_than_twenty_works_support(fit):
    assert 0.85 < fit.judge(write("Ada", 20_000, 99), closed=True).probability < 21 / 22


def test_a_shorter_text_is_less_certain(fit):
    short, long = (
        [fit.judge(write("Ada", words, n)).probability for n in range(90, 99)] for words in (25, 600)
    )
    assert np.mean(short) < np.mean(long) - 0.1


@pytest.mark.parametrize(
    ("prose", "reason"),
    [
        ("", "too short"),
        ("Ba ken lola.", "too short"),
        (" ".join(f"zq{n}xw" for n in range(300)), "unlike"),
        ("今天下雨我们在家你来吗他说不来了因为路太远而且天已经黑了", "unlike"),
        ("ba ken " * 400, "unlike"),
    ],
    ids=["empty", "three words", "gibberish", "another language", "a repeated line"],
)
def test_gives_no_verdict(fit, prose, reason):
    verdict = fit.judge(prose)
    assert (verdict.verdict, verdict.reason) == ("", reason)
    assert fit.judge(prose, closed=True).probability == pytest.approx(1 / 5)
    assert fit.verify(prose, "Ada").ratio == 1


def test_typography_changes_nothing(fit):
    first, second, third = (write("Bram", 30, n) for n in (7, 8, 9))
    plain = f'"{first}" ba--ken lo, {second}\n\n{third}'
    printed = f"“{first}” ba — ken _lo_, {second}\n\n{textwrap.fill(third, 30)}"
    assert fit.judge(plain) == fit.judge(printed)


def test_names_are_masked(fit):
    prose = write("Cleo", 200, 9)
    one, other = (fit.judge(prose.replace(". ", f". {name} ")) for name in ("Quixote", "Zuzu"))
    assert one == other


def test_priors_move_the_probabilities_and_not_the_scores(fit):
    prose = write("Ada", 40, 5)
    even, leaning = fit.judge(prose), fit.judge(prose, priors={"Ada": 0, "Bram": 5})
    assert leaning.candidates[-1] == replace(
        next(c for c in even.candidates if c.name == "Ada"), probability=0
    )


@pytest.mark.parametrize("priors", [{"Nobody": 1}, {"Ada": -1}, {"Ada": np.nan}, dict.fromkeys(NAMES, 0)])
def test_refuses_bad_priors(fit, priors):
    with pytest.raises(InputError):
        fit.judge("ba", priors=priors)


def test_a_quotation_is_marked_and_not_counted(fit, known):
    own, quoted = write("Bram", 150, 9), " ".join(known[0].prose.split()[100:500])
    verdict = fit.judge(f"{own} {quoted}")
    (quote,) = verdict.quoted
    assert (quote.work, quote.start, verdict.verdict) == ("Ada/0.txt", len(own) + 1, "Bram")
    assert quote.end >= len(own) + len(quoted)
    assert "400 words shared with Ada/0.txt" in verdict.notices[0]


def test_a_known_work_is_judged_by_a_fit_without_it(fit, known):
    assert fit.judge(known[0].prose).reason == "known work"
    (verdict,) = attribution.judge_all(fit, known, [known[0]])
    alone = attribution.fit(known[1:]).judge(known[0].prose)
    assert (verdict.left_out, verdict.verdict, verdict.candidates) == (
        ("Ada/0.txt",),
        "Ada",
        alone.candidates,
    )


def test_a_small_work_among_many_is_taken_out_without_a_new_fit(monkeypatch):
    texts = corpus(NAMES[:4], works=130, words=110)
    fit, refit = attribution.fit(texts), attribution.fit(texts[1:])
    monkeypatch.setattr("chains.attribution.batch.fit", None)
    (verdict,) = attribution.judge_all(fit, texts, [texts[0]])
    alone = refit.judge(texts[0].prose)
    assert (verdict.left_out, verdict.verdict, verdict.quoted) == (("Ada/0.txt",), alone.verdict, ())
    assert verdict.probability == pytest.approx(alone.probability, abs=0.02)
    ours, theirs = ({one.name: one for one in answer.candidates}["Ada"] for answer in (verdict, alone))
    assert ours.score == pytest.approx(theirs.score, rel=0.1)


@pytest.mark.parametrize("stop", [".", ""])
def test_a_view_in_which_the_known_texts_are_alike_has_no_say(known, stop):
    fit = attribution.fit(Text(text.name, text.prose.replace(".", stop), text.author) for text in known)
    prose = write("Cleo", 600, 9).replace(" la", ", la")
    assert not fit.evidence(prose).shares[fit.views.index("punctuation")].any()
    assert fit.judge(prose, closed=True).verdict == "Cleo"


def test_an_open_verdict_among_few_candidates_warns_of_outsiders(known):
    fit, prose = attribution.fit(known[:12]), write("Ada", 600, 9)
    assert "outsider" in fit.judge(prose).notices[0]
    assert fit.judge(prose, closed=True).notices == ()


def test_an_authors_only_work_is_not_pinned_on_another():
    texts = corpus(NAMES[:3], works=1)
    verdict = attribution.attribute(texts, texts[0])
    assert (verdict.verdict, verdict.reason) == ("", "known work")


def test_two_authors_with_one_file_each():
    verdict = attribution.attribute(corpus(NAMES[:2], works=1), Text("q", write("Ada", 900, 9)), closed=True)
    assert verdict.verdict == "Ada"
    assert 0.5 < verdict.probability <= 0.75
    assert "only within those works" in verdict.notices[0]


def test_a_hundredth_of_the_text_is_neither_favoured_nor_shut_out():
    fit = attribution.fit(corpus(NAMES[:2], 2, 20_000) + corpus(["Cleo"], 2, 200))
    for author in NAMES[:3]:
        assert sum(fit.judge(write(author, 400, n)).best == author for n in range(50, 60)) >= 9


def test_near_duplicates_are_held_out_together():
    # One writer under five names: only a leak from a copy could tell them apart.
    proses = {name: [write("Ada", 500, 10 * place + n) for n in range(3)] for place, name in enumerate(NAMES)}
    texts = [
        Text(f"{name}/{n}{copy}", f"{prose} {copy}", name)
        for name in NAMES
        for n, prose in enumerate(proses[name])
        for copy in ("ba", "lo")
    ]
    trials = attribution.fit(texts).trials
    assert (trials.best == trials.truth).mean() < 0.4


def test_the_same_in_any_order_alone_or_in_a_batch_and_from_a_file(fit, known, tmp_path):
    texts = [Text(name, write(name, 300, 9)) for name in NAMES]
    attribution.fit(known[::-1]).save(tmp_path / "fit")
    loaded = attribution.load(tmp_path / "fit")
    assert attribution.judge_all(loaded, known, texts) == [fit.judge(t.prose, name=t.name) for t in texts]
    assert loaded.works == fit.works
    assert attribution.fingerprint(known[::-1]) == attribution.fingerprint(known)
    assert attribution.fingerprint(known[1:]) != attribution.fingerprint(known)


def test_answers_survive_json(fit, known):
    prose = write("Ada", 100, 9) + known[5].prose[:300]
    for answer in (fit.judge(prose), fit.verify(prose, "Ada")):
        assert type(answer).from_dict(json.loads(json.dumps(asdict(answer), allow_nan=False))) == answer


@pytest.mark.parametrize("words", [0, 50, 5000])
def test_the_evidence_adds_up_to_the_score(fit, known, words):
    prose = f"{write('Dov', words, 9)} {known[0].prose[:200]}"
    evidence, verdict = fit.evidence(prose, ["Dov", "Ada"]), fit.judge(prose)
    scores = {one.name: one.score for one in verdict.candidates}
    assert evidence.shares.sum((0, 1), dtype=float) == pytest.approx([scores["Dov"], scores["Ada"]], abs=2e-3)
    (quote,) = verdict.quoted
    assert not evidence.shares[:, (evidence.starts >= quote.start) & (evidence.ends <= quote.end)].any()


def test_the_self_test_is_recorded(fit):
    trials = fit.trials
    assert [fit.works[work].author for work in trials.work] == [fit.candidates[n] for n in trials.truth]
    right = [
        (trials.best == trials.truth)[trials.length == length].mean() for length in np.unique(trials.length)
    ]
    assert right[0] < right[-1] == 1
    assert abs(trials.probability.mean() - (trials.best == trials.truth).mean()) < 0.1


def test_one_suspect(known):
    asked = [Text(name, write(name, 600, 9)) for name in ("Ada", "Bram", "A stranger")]
    results = attribution.verify(known[:4], known, asked)
    assert [result.favours for result in results] == ["suspect", "someone else", "someone else"]
    assert results[0].cllr < 0.5


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (corpus(["Ada"], 2, 50), "at least two authors"),
        ([*corpus(NAMES[:2], 1, 50), Text("stray.txt", "ba")], "No author is given for stray.txt"),
        ([*corpus(NAMES[:2], 1, 50), Text("x", "ba", "Zed")], "words by Zed"),
        (corpus(NAMES[:4], 1, 50), "the limit is 3"),
    ],
)
def test_refuses_a_corpus_that_cannot_be_fitted(texts, message, monkeypatch):
    monkeypatch.setattr(limits, "CANDIDATES", 3)
    with pytest.raises(InputError, match=message):
        attribution.fit(texts)


@pytest.mark.parametrize(("works", "words"), [(1, 20), (30, 3), (2, 60)])
def test_tiny_corpora_give_finite_answers(works, words):
    fit = attribution.fit(corpus(NAMES[:2], works, words))
    json.dumps(asdict(fit.judge(write("Ada", 100, 77))), allow_nan=False)
    assert fit.notices
