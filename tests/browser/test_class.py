import re
import subprocess

from playwright.sync_api import expect

from tests.servers import PATIENCE, PUBLIUS, Server, environment

PASSWORD = "a long walk home"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_teacher_turns_her_own_publius_into_one_for_a_class(open_page, tmp_path):
    home = tmp_path / "home"
    with Server(home, "--no-worker") as server, open_page(server) as alone:
        alone.goto("/")
        press(alone, "Try Three voices")
        alone.wait_for_url("**/corpora/*/")
        corpus = alone.url.removeprefix(server.url)
        alone.get_by_role("link", name="Jobs", exact=True).click()
        expect(alone.get_by_text("Waiting for a worker")).to_be_visible()
        press(alone, "Cancel")
        expect(alone.get_by_text("Nothing is running.")).to_be_visible()
    command = [*PUBLIUS, "administrator", "teacher"]
    subprocess.run(command, input=PASSWORD, text=True, env=environment(home), check=True, timeout=PATIENCE)

    with Server(home) as server, open_page(server) as teacher, open_page(server) as pupil:
        teacher.goto("/jobs/")
        teacher.get_by_label("Username").fill("teacher")
        teacher.get_by_label("Password").fill(PASSWORD)
        press(teacher, "Sign in")
        press(teacher, "Try again")
        expect(teacher.get_by_role("link", name=re.compile("^Train"))).not_to_have_count(0)

        teacher.get_by_role("link", name="teacher").click()
        teacher.get_by_label("Who is it for?").fill("Stylistics 101")
        teacher.get_by_label("How many people?").fill("30")
        press(teacher, "Make an invitation")
        pupil.goto(teacher.get_by_label("Invitation link").input_value())
        pupil.get_by_label("Username").fill("pat")
        for field in pupil.get_by_label("Password").all():
            field.fill(PASSWORD)
        press(pupil, "Join")
        expect(pupil.get_by_role("link", name="pat", exact=True)).to_be_visible()
        assert pupil.goto(corpus).status == 404

        teacher.reload()
        teacher.context.grant_permissions(["clipboard-read", "clipboard-write"])
        press(teacher, "Copy names")
        expect(teacher.get_by_role("button", name="Copied")).to_be_visible()
        names = teacher.evaluate("navigator.clipboard.readText()")
        teacher.goto(corpus + "settings/")
        teacher.get_by_label("Account name").fill(names)
        press(teacher, "Share")
        expect(teacher.get_by_role("button", name="Stop sharing")).to_be_visible()

        teacher.goto("/jobs/")
        expect(teacher.get_by_text("Nothing is running.")).to_be_visible()
        pupil.goto(corpus + "write/")
        written = pupil.locator(".sample .prose").inner_text()
        press(pupil, "Save")
        press(pupil, "Share by link")
        link = pupil.get_by_label("Anyone with this link").input_value()
        with open_page(server) as parent:
            parent.goto(link)
            expect(parent.locator(".sample .prose")).to_have_text(written)
            press(pupil, "Revoke")
            expect(pupil.get_by_role("button", name="Share by link")).to_be_visible()
            assert parent.reload().status == 404

        teacher.goto("/account/")
        teacher.get_by_role("link", name="Administration").click()
        teacher.get_by_role("link", name="Users").click()
        teacher.get_by_role("link", name="pat", exact=True).click()
        teacher.get_by_label("Storage quota").fill("5000000")
        press(teacher, "Save")
        expect(teacher.get_by_text("was changed successfully")).to_be_visible()
        pupil.goto("/account/")
        expect(pupil.get_by_text("of your 5 MB")).to_be_visible()
        press(pupil, "Sign out")
        expect(pupil.get_by_role("heading", name="Sign in")).to_be_visible()
