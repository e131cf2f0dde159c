"""The example's three voices, as a corpus's worth of prose."""

from publius.corpora.examples import VOICES

CAPTAIN, DETECTIVE, LADY = "Captain Orrin Hale", "Dex Malloy", "Lady Imogen Ashcombe"
WORKS = {
    author: [path.read_text(encoding="utf-8").strip() for path in sorted((VOICES / author).iterdir())]
    for author in (CAPTAIN, DETECTIVE, LADY)
}
KNOWN = {author: works[:-1] for author, works in WORKS.items()}
UNSEEN = {author: works[-1] for author, works in WORKS.items()}
