"""Requests that are well formed but for one value at its edge. Random ones seldom get so far."""

from tests.comparisons.voices import DETECTIVE, LADY, UNSEEN

TINY, HUGE, MOST = 5e-324, 1.7e308, 10**9
ODD = [" ", "\n", "“", "(", ".", "👩‍👧", "\u0301", "<s>", "a " * 99]
GENERATE = {
    "temperature": [0, TINY, 10],
    "top_p": [TINY],
    "weights": [[0, 0], [TINY, MOST], [TINY, 0], []],
    "order": [0, 10**30],
    "max_copy": [0, 1, MOST],
    **{name: [1, MOST] for name in ("words", "sentences", "characters", "min_words", "max_characters")},
    **dict.fromkeys(("start", "end"), ODD),
    **{name: [[odd] for odd in ODD] for name in ("contain", "never")},
    "settings": [{"smoothing": "dirichlet", "strength": strength} for strength in (TINY, 1e-12, 1e12, HUGE)],
}
MATRICES = [[[]], [[0]], [[None]], [[True]], [[[1]]], [["1/0"]], [[HUGE, HUGE], [TINY, 1]], [[10**400]]]


def test_no_extreme_value_is_a_server_error(api, voices):
    calls = [
        ("/generate", {"corpus": voices, "authors": [DETECTIVE, LADY], "trace": True, "seed": 1, name: value})
        for name, values in GENERATE.items()
        for value in values
    ]
    asked = {"corpus": voices, "text": UNSEEN[LADY][::-1]}
    calls += [("/comparisons", asked | {"priors": {LADY: weight}}) for weight in (TINY, MOST)]
    calls += [("/comparisons", asked | {"text": odd, "suspect": who}) for odd in ODD for who in ("", LADY)]
    calls += [("/lab/chains", {"matrix": matrix, "normalise": True}) for matrix in MATRICES]
    calls += [("/lab/chains", {"kind": "sequences", "source": "a b a", "prior": one}) for one in (TINY, HUGE)]
    calls += [("/lab/webs", {"links": "a b\nb c", "damping": one}) for one in (0, TINY, 1)]
    calls += [("/lab/webs", {"links": f"a b {HUGE}\na c {HUGE}", "favour": f"a: {HUGE}, b: {HUGE}"})]
    for steps in (0, 10**15):
        calls += [("/lab/chains/weather/answers", {"question": "steps", "steps": steps, "rows": 1})]
    faults = [
        (path, body)
        for path, body in calls
        if api.client.post(f"/api{path}", body, content_type="application/json").status_code
        not in (200, 201, 422)
    ]
    assert faults == []
    assert not [job for job in api.get("/jobs?state=failed")["items"] if "its own" in job["message"]]
