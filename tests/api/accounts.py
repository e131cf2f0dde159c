"""Accounts for a real server's data folder, made by a process of their own."""

import json
import subprocess
import sys

from tests.servers import ROOT, environment


def make_accounts(home, count, **variables):
    """Turns accounts on. Returns the `name`, API `token` and `session` key of each."""
    command = [sys.executable, "-m", "tests.api.accounts", str(count)]
    made = subprocess.run(
        command, env=environment(home, **variables), cwd=ROOT, stdout=subprocess.PIPE, check=True
    )
    return json.loads(made.stdout)


def main(count):
    from publius.startup import set_up_django

    set_up_django()
    from django.test import Client

    from publius.accounts.models import ApiToken, User

    User.objects.create_superuser("teacher")
    users = [
        User.objects.get(),
        *(User.objects.create_user(f"student{number}") for number in range(1, count)),
    ]
    for user in users:
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        yield {
            "name": user.username,
            "token": ApiToken.issue(user, "Test"),
            "session": client.session.session_key,
        }


if __name__ == "__main__":
    print(json.dumps(list(main(int(sys.argv[1])))))
