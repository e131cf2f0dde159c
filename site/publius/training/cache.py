"""Open chains, shared by the requests and jobs of one process."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

import chains
from chains.errors import InputError
from publius import files
from publius.training.models import Chain

if TYPE_CHECKING:
    from chains.language.chain import Chain as Trained

OPEN_CHAINS = 128  # A class's own, and the candidates of the corpus that it shares.


class StillTrainingError(InputError):
    pass


def open_chain(chain: Chain) -> "Trained":
    return _load(file_of(chain))


def file_of(chain: Chain) -> files.Intact:
    """The stored file, which is whole. A chain whose file is not is marked, and trained again."""
    if chain.failure and not chain.is_ready:
        raise InputError(chain.failure)
    if not chain.is_ready:
        raise StillTrainingError(f"The chain for {chain.name} is still being trained. Try again shortly.")
    if file := files.intact(chain.file_name, chain.stored_bytes):
        return file
    raise _damaged(chain)


def _damaged(chain: Chain) -> InputError:
    from publius.training.tasks import train_later

    row, chain.stored_bytes = Chain.objects.filter(pk=chain.pk, stored_bytes=chain.stored_bytes), 0
    if chain.corpus_id is None:
        chain.failure = f"The file of {chain.name} is damaged. Upload it again."
        row.update(stored_bytes=0, failure=chain.failure)
        return InputError(chain.failure)
    row.update(stored_bytes=0)
    train_later([chain], chain.owner)
    return StillTrainingError(
        f"The chain for {chain.name} was damaged, so it is being trained again. Try again shortly."
    )


@lru_cache(OPEN_CHAINS)
def _load(file: files.Intact) -> "Trained":
    return chains.load(file.path)


@receiver(post_delete, sender=Chain)
def _let_go(**_: Any) -> None:
    """A mapped file keeps its disk space, and on Windows cannot be deleted."""
    _load.cache_clear()
