"""The counts that lists of corpora and authors show."""

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from publius.corpora.models import Author, Corpus, Text


def counted_corpora(corpora: QuerySet[Corpus]) -> QuerySet[Corpus]:
    """With their owners, `author_count` and `text_count`."""
    return corpora.select_related("owner").annotate(author_count=_count(Author), text_count=_count(Text))


def counted_authors(authors: QuerySet[Author]) -> QuerySet[Author]:
    """With the `works` and `words` that are not in question."""
    counted = Q(texts__questioned=False)
    return authors.annotate(
        works=Count("texts", filter=counted), words=Sum("texts__revision__words", filter=counted, default=0)
    ).order_by("name")


def _count(model: type[Author | Text]) -> Coalesce:
    rows = model.objects.filter(corpus=OuterRef("pk")).order_by().values("corpus")
    return Coalesce(Subquery(rows.annotate(count=Count("*")).values("count")), 0)
