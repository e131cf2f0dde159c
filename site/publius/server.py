"""The web server, with or without a worker beside it."""

import os
import socket
import threading
import webbrowser
from contextlib import ExitStack, suppress
from typing import Any

import waitress
from django.conf import settings

from publius import hosts, startup
from publius.cli.console import notice
from publius.home import lasting_secret

THREADS = 16


def serve(host: str, port: int, *, browser: bool, worker: bool) -> None:
    # The settings turn accounts on when any of these names reaches beyond this computer.
    names = [os.environ.get("PUBLIUS_HOSTS", ""), *hosts.names_reaching(host)]
    os.environ["PUBLIUS_HOSTS"] = ",".join(filter(None, names))
    with startup.until_stopped(), ExitStack() as stack:
        stack.enter_context(startup.sole_server())
        listener = stack.enter_context(startup.listen(host, port))
        startup.allow_many_open_files()
        with startup.loading():
            startup.set_up_django()
            server = _web_server(listener)
        from publius.jobs.supervisor import Supervisor

        name = lasting_secret(settings.HOME / "worker-name")[:32]
        stack.enter_context(Supervisor(name, [False, True] if worker else []))
        reachable = "localhost" if hosts.is_wildcard(host) else hosts.in_url(host)
        direct = f"http://{reachable}:{listener.getsockname()[1]}"
        address = f"{settings.PUBLIC_URL or direct}/"
        _announce(address, exposed=not hosts.is_loopback(host))
        if settings.HTTPS:
            notice(f"It expects an HTTPS proxy at {settings.TRUSTED_PROXY} that forwards to {direct}.")
        elif hosts.is_wildcard(host) and not settings.PUBLIC_URL:
            named = direct.replace("localhost", socket.gethostname())
            notice(f"Others can reach it at {named}/ or by this computer's IP address.")
        if browser:  # a text-mode browser would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()


def _web_server(listener: socket.socket) -> Any:
    from django.urls import get_resolver

    from publius.spooling import Channel
    from publius.wsgi import application

    get_resolver().reverse_dict  # noqa: B018 (imports every view now, not during the first request)
    # Personal mode must see forwarding headers in order to refuse them.
    proxy: dict[str, Any] = {"clear_untrusted_proxy_headers": False}
    if settings.ACCOUNTS:
        proxy = {
            "trusted_proxy": settings.TRUSTED_PROXY,
            "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
        }
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        asyncore_use_poll=True,
        # Looser than the site's own limit, whose refusal is a page that explains itself.
        max_request_body_size=2 * settings.MAX_REQUEST_BYTES,
        ident="Publius",
        **proxy,
    )
    server.channel_class = Channel
    return server


def _announce(address: str, exposed: bool) -> None:
    from publius.accounts.models import User

    with suppress(OSError):  # on a full disk, people still need the pages in order to delete things
        (settings.HOME / "address").write_text(address)
    print(f"Publius is at {address}", flush=True)
    notice(f"Its data is in {settings.HOME}. Press Ctrl-C to stop.")
    if settings.ACCOUNTS and not User.objects.filter(is_superuser=True).exists():
        notice("Accounts are on and there are none yet. Make the first with: publius administrator NAME")
    if exposed and not settings.HTTPS:
        notice("Passwords and texts cross the network unencrypted. Use an HTTPS proxy and set PUBLIUS_URL.")
