"""Reading settings from the environment. A bad value gets one sentence that names its variable."""

import os
from urllib.parse import urlsplit

from chains.errors import InputError


def whole_number(name: str, default: int, least: int = 0) -> int:
    given = os.environ.get(name, "").strip() or str(default)
    if not given.isdecimal() or int(given) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, and not {given!r}.")
    return int(given)


def site_address(name: str) -> str:
    """A mistyped address must not pass for none, which would leave accounts off."""
    given = os.environ.get(name, "").strip().rstrip("/")
    try:
        parts = urlsplit(given)
        if not given:
            return ""
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not any(parts[2:]):
            return f"{parts.scheme}://{parts.netloc.lower()}"
    except ValueError:
        pass
    raise InputError(f"{name} must be an address with no path, such as https://publius.example.edu.")


def needs_shared_extra(name: str) -> str:
    return f'{name} needs more libraries: install Publius again, as in pip install ".[shared]".'
