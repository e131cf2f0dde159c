from axe_playwright_python.sync_playwright import Axe

from tests.browser.test_comparisons import upload
from tests.browser.tour import make_some_of_everything, tour
from tests.comparisons.voices import KNOWN, LADY, UNSEEN
from tests.corpora.factories import zipped

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def serious(page, **options):
    found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
    return [
        f"{one['id']}: {one['nodes'][0]['html'][:150]}"
        for one in found
        if one["impact"] in ("serious", "critical")
    ]


def test_every_page_passes_axe_light_and_dark_and_fits_a_phone(page, tmp_path):
    members = {f"{name}/{n}.txt": prose for name, works in KNOWN.items() for n, prose in enumerate(works)}
    (tmp_path / "voices.zip").write_bytes(zipped(members))
    upload(page, tmp_path / "voices.zip", authors=3)
    starts, faults = make_some_of_everything(page, UNSEEN[LADY]), {}
    page.set_viewport_size({"width": 375, "height": 800})
    page.emulate_media(reduced_motion="reduce")  # Or axe meets colours halfway between light and dark.
    for kind in tour(page, *starts):
        faults[kind] = serious(page) + ["wider than a phone"] * (page.evaluate(OVERFLOW) > 0)
        page.emulate_media(color_scheme="dark")
        faults[kind] += serious(page, runOnly=["color-contrast"])
        page.emulate_media(color_scheme="light")
    assert len(faults) > 30
    assert "\n".join(f"{kind} {one}" for kind, found in faults.items() for one in found) == ""
