"""Training stored chains. All of it is slow, and runs on the worker."""

from typing import TYPE_CHECKING, Any

import chains
from chains.errors import InputError
from chains.progress import Progress, portion, silent
from publius import files
from publius.accounts.quotas import check_storage
from publius.corpora.models import Author
from publius.corpora.revisions import proses
from publius.corpora.selection import Selection, known_texts
from publius.training.catalogue import chain_for
from publius.training.models import Chain
from publius.training.recipes import keep

if TYPE_CHECKING:
    from chains.language.chain import Chain as Trained


def ensure_trained(chain: Chain, progress: Progress = silent) -> Chain:
    """Train the chain now, unless that has been done. Raises DoesNotExist if it is deleted meanwhile."""
    chain.refresh_from_db()
    if chain.is_ready:
        return chain
    sources = list(chain.sources.order_by("position").values_list("revision_id", "revision__text__title"))
    if not sources:
        raise Chain.DoesNotExist
    texts, names = proses(pk for pk, _ in sources), [title for _, title in sources]
    try:
        trained = chains.train(texts, names=names, progress=progress, **chain.settings)
        with files.writing(chain.file_name) as path:
            trained.save(path)
            size = path.stat().st_size
            check_storage(chain.owner, size)
    except InputError as error:
        Chain.objects.filter(pk=chain.pk).update(failure=str(error))
        raise
    if not Chain.objects.filter(pk=chain.pk).update(stored_bytes=size, facts=facts_of(trained), failure=""):
        files.delete(chain.file_name)
    chain.refresh_from_db()
    return chain


def facts_of(trained: "Trained") -> dict[str, Any]:
    return {
        "tokens": trained.token_count,
        "vocabulary": trained.vocabulary_size,
        "ngrams": trained.ngram_counts,
        "has_source": trained.has_source,
    }


def choose_and_train(
    author: Author, selection: Selection, progress: Progress = silent, **fixed: Any
) -> Chain:
    """Pick the order and smoothing by held-out likelihood, given the unit, case and split in `fixed`."""
    texts = proses(text.revision_id for text in known_texts(author.corpus, selection, [author]))
    choice = chains.choose(texts, progress=portion(progress, 0, 0.8), **fixed)
    chain = chain_for(author, choice.settings, selection)
    keep(author, choice.settings, selection)
    curve = {"bits": choice.curve, "held_out": choice.held_out_tokens}
    Chain.objects.filter(pk=chain.pk).update(curve=curve)
    return ensure_trained(chain, portion(progress, 0.8, 1))
