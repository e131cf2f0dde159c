import pytest

from publius.comparisons import presenting
from publius.comparisons.models import Comparison, Fit, Likelihoods
from publius.comparisons.question import ANYONE

CANDIDATES = {"Ann": {"id": "a", "words": 9000}, "Bob": {"id": "b", "words": 3000}}
PLAIN = Likelihoods(
    scores=[
        {
            "name": "Ann",
            "bits_per_token": 7.0,
            "log2_likelihood": -7000,
            "posterior": 1.0,
            "impossible": None,
        },
        {
            "name": "Bob",
            "bits_per_token": 8.5,
            "log2_likelihood": -8500,
            "posterior": 0.0,
            "impossible": None,
        },
    ],
    telling=["whale", "harpoon"],
)


def comparison(best, verdict, probability):
    found = {"best": best, "verdict": verdict, "probability": probability, "quoted": []}
    found |= {"words": 1000, "reason": "attributed" if verdict else "someone else"}
    return Comparison(
        fit=Fit(candidates=CANDIDATES), asked=ANYONE.as_dict(), best=best, verdict=found, outcome=verdict
    )


def test_another_winner_is_explained_from_the_figures():
    said = " ".join(presenting.disagreement(comparison("Bob", "Bob", 0.9), PLAIN))
    assert "prefer Ann to Bob, by 1.5 bits per token" in said
    assert "“whale”, “harpoon”" in said
    assert "Ann has 3.0 times as much known text" in said


def test_the_same_winner_needs_explaining_only_if_the_verdict_is_less_sure():
    assert "has to come first" in presenting.disagreement(comparison("Ann", "", 0.3), PLAIN)[0]
    assert "all but certain" in presenting.disagreement(comparison("Ann", "Ann", 0.8), PLAIN)[0]
    assert presenting.disagreement(comparison("Ann", "Ann", 0.995), PLAIN) == []


def test_a_posterior_that_only_rounds_to_certainty_is_not_shown_as_certain():
    rows = presenting.scores(comparison("Ann", "Ann", 0.9), PLAIN)
    assert [(row["shown"], row["behind"]) for row in rows] == [(">99.99%", 0), ("<0.01%", 1500)]


def test_a_table_is_summed_up_in_a_sentence():
    outcomes = [("Ann", 10), ("Too close to call", 2), ("Bob", 1)]
    assert (
        presenting.tally(outcomes, CANDIDATES) == "10 go to Ann, 2 are “too close to call” and 1 goes to Bob"
    )


@pytest.mark.parametrize(
    ("log10", "shown"), [(0, "1 to 1"), (0.5, "3.2 to 1"), (0.9999, "10 to 1"), (-3.5, "1 to 3,200")]
)
def test_odds(log10, shown):
    assert presenting.odds(log10) == shown
