from chains.reading import Text
from publius.corpora.adding import Entry, add_texts
from publius.corpora.editing import create_corpus


def make_corpus(owner, authors, questioned=(), name="Test corpus"):
    """Rows only, with no jobs. `authors` maps a name to the prose of each work."""
    corpus = create_corpus(owner, name)
    entries = [
        Entry(Text(f"{author}/{number}.txt", prose, author=author, title=f"{author} {number}"))
        for author, works in authors.items()
        for number, prose in enumerate(works, 1)
    ]
    entries += [
        Entry(Text(f"questioned/{number}.txt", prose, title=f"Questioned {number}"), questioned=True)
        for number, prose in enumerate(questioned, 1)
    ]
    add_texts(corpus, entries)
    corpus.settled_version = corpus.version
    corpus.save()
    return corpus
