"""Chains that the user asked for, which are kept up to date like each author's default."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from chains.errors import InputError
from chains.language.settings import Settings
from publius.corpora.models import Author
from publius.corpora.removal import remove, unpinned
from publius.corpora.selection import Selection
from publius.training.catalogue import Wish, look_up
from publius.training.models import Chain, Recipe


def keep(author: Author, settings: Settings, selection: Selection) -> None:
    wish = Wish(author, settings, selection)
    if wish != Wish(author) and not recipes_of(wish).exists():
        author.recipes.create(
            owner_id=author.owner_id, settings=asdict(settings), selection=selection.as_dict()
        )


def recipes_of(wish: Wish) -> QuerySet[Recipe]:
    recipes = wish.author.recipes
    return recipes.filter(pk__in=[recipe.pk for recipe in recipes.all() if Wish.of(recipe) == wish])


@transaction.atomic
def forget(recipe: Recipe) -> None:
    """Stop keeping a chain up to date, and delete it unless a saved result pins it."""
    wish = Wish.of(recipe)
    recipes_of(wish).delete()
    unpinned(Chain.objects.filter(pk__in=[chain.pk for chain in look_up([wish]).values()])).delete()


def discard(chain: Chain) -> None:
    """Delete an uploaded chain with what was derived from it, or forget the settings of a trained one."""
    if chain.corpus_id is None:
        remove(Chain.objects.filter(pk=chain.pk))
    elif chain.author and Wish.of(chain) == Wish(chain.author):
        raise InputError("An author's default chain stays for as long as their texts do.")
    elif chain.author and (recipe := recipes_of(Wish.of(chain)).first()):
        forget(recipe)
    else:
        unpinned(Chain.objects.filter(pk=chain.pk)).delete()
