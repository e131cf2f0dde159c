"""A chain's settings in the words of the pages."""

from chains.language.settings import Settings

UNITS = {"word": "Words and punctuation", "char": "Characters", "spaced": "Tokens separated by spaces"}
SPLITS = {"sentence": "Sentences", "line": "Lines", "text": "Whole texts"}
SMOOTHINGS = {
    "kneser-ney": "Kneser-Ney",
    "interpolated": "Deleted interpolation",
    "backoff": "Back-off",
    "dirichlet": "Dirichlet prior",
    "mle": "None (maximum likelihood)",
}
_NOUNS = {"word": "words", "char": "characters", "spaced": "spaced tokens"}


def gram(length: int) -> str:
    return {1: "unigram", 2: "bigram", 3: "trigram"}.get(length, f"{length}-gram")


def describe(settings: Settings) -> str:
    """Such as "Order 2 (trigram) on words, Kneser-Ney"."""
    parts = [f"Order {settings.order} ({gram(settings.order + 1)}) on {_NOUNS[settings.unit]}"]
    parts.append("unsmoothed" if settings.smoothing == "mle" else SMOOTHINGS[settings.smoothing])
    if settings.strength is not None:
        parts.append(f"strength {settings.strength:g}")
    if settings.split != "sentence":
        parts.append(f"by {SPLITS[settings.split].lower()}")
    if settings.lowercase:
        parts.append("ignoring capitals")
    return ", ".join(parts)
