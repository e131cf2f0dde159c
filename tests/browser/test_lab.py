from playwright.sync_api import expect


def test_the_walk_approaches_the_stationary_distribution(page):
    page.goto("/lab/")
    page.get_by_role("link", name="Weather").first.click()
    expect(page.locator(".drawing .edge")).to_have_count(8)
    page.get_by_label("Speed").fill("12")
    expect(page.locator("[data-count]")).to_contain_text(",")
    page.get_by_role("button", name="Pause").click()
    shares = [float(text[:-1]) for text in page.locator("[data-share]").all_inner_texts()]
    assert all(abs(share - wanted) < 7 for share, wanted in zip(shares, [20, 44, 36], strict=True))


def test_the_slider_and_a_typed_sequence(page):
    page.goto("/lab/chains/dog/steps/?start=a&target=dog")
    page.get_by_label("Steps, by slider").fill("10")
    expect(page.locator("#after .lead")).to_contain_text("496/2187")
    page.get_by_label("Words in order").fill("is a dog is a dog")
    page.get_by_role("button", name="Work it out").click()
    expect(page.get_by_text("has probability 4/27")).to_be_visible()
    expect(page.locator("figure.chart[data-drawn]")).to_have_count(1)


def test_a_grid_is_grown_mended_and_saved(page):
    page.goto("/lab/new/grid/")
    page.get_by_role("button", name="Add a state").click()
    page.get_by_label("Name of state 4").fill("<b>end")
    page.get_by_label("From state 4 to state 1").fill("0,9")
    expect(page.locator("[data-sum].off")).to_have_text("0.9")
    page.get_by_role("button", name="Save and study").click()
    expect(page.get_by_role("alert")).to_contain_text("Row “<b>end” sums to 0.9")
    page.get_by_role("button", name="Normalise the rows").click()
    expect(page.locator("#state-3 text")).to_have_text("<b>end")
    page.get_by_role("link", name="Structure").click()
    expect(page.get_by_text("“<b>end” is transient")).to_be_visible()


def test_a_large_chain_is_answered_by_the_worker(page):
    page.goto("/lab/new/edges/")
    page.get_by_label("Arrows").fill("".join(f"s{state} s{(state + 1) % 150}\n" for state in range(150)))
    page.get_by_role("button", name="Save and study").click()
    page.get_by_role("link", name="s1", exact=True).click()
    expect(page.get_by_text("“s1” follows 1")).to_be_visible()


def test_a_designed_chain_settles_on_the_wanted_shares(page):
    page.goto("/lab/new/design/")
    page.get_by_label("Wanted shares").fill("low: 1\nhigh: 3")
    page.get_by_role("button", name="Save and study").click()
    page.get_by_role("link", name="Long run").click()
    expect(page.locator(".lead")).to_contain_text("“high”, with 3/4")


def test_searching_ranked_pages(page):
    page.goto("/lab/pagerank/?example")
    page.get_by_role("button", name="Rank").click()
    page.get_by_label("Search the pages’ words").fill("book")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#ranks .page")).to_have_text(["5", "2", "1"])
