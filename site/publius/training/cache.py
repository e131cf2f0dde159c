"""Open chains, shared by the requests and jobs of one process."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

import chains
from chains.errors import InputError
from publius import files
from publius.training.models import Chain

if TYPE_CHECKING:
    from chains.language.chain import Chain as Trained

OPEN_CHAINS = 32


def open_chain(chain: Chain) -> "Trained":
    if not chain.is_ready:
        raise InputError(
            chain.failure or f"The chain for {chain.name} is still being trained. Try again shortly."
        )
    return _load(files.local_path(chain.file_name))


@lru_cache(OPEN_CHAINS)
def _load(path: Path) -> "Trained":
    return chains.load(path)


@receiver(post_delete, sender=Chain)
def _let_go(**_: Any) -> None:
    """A mapped file keeps its disk space, and on Windows cannot be deleted."""
    _load.cache_clear()
