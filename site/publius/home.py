"""The data folder."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

ACCOUNTS_MARKER = "accounts-are-on"


def data_folder() -> Path:
    """`PUBLIUS_HOME` or the user's data folder, readable by its owner alone."""
    named = os.environ.get("PUBLIUS_HOME") or platformdirs.user_data_dir("publius", appauthor=False)
    folder = Path(named).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if hasattr(os, "getuid") and status.st_uid == os.getuid() and status.st_mode & 0o077:
        folder.chmod(0o700)
    return folder


def lasting_secret(path: Path) -> str:
    """A random string that is made on first use and is the same for every process after."""
    with FileLock(f"{path}.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
