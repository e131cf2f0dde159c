"""Made-up corpora, and plain ways to read a sample."""

import re

import numpy as np

NOUNS = "miller otter lantern harbour widow orchard ferry letter clock garden river candle".split()
VERBS = "found lost painted followed mended watched remembered sold".split()


def dialogue(seed, sentences=1500, nouns=NOUNS):
    """Prose in which quotations nest, hold brackets, and run over several sentences."""
    rng = np.random.default_rng(seed)

    def clause():
        first, second, third = rng.choice(nouns, 3)
        tail = rng.choice(["", f" near the {third}", f" (and the {third})", f", not ‘the {third}’ at all"])
        return f"the {first} {rng.choice(VERBS)} the {second}{tail}"

    shapes = ["{A}.", "{A}, and {b}.", "“{A},” she said.", "“{A}. {B}!”", "He said, “{A}?”"]
    clauses = ((clause(), clause()) for _ in range(sentences))
    return " ".join(rng.choice(shapes).format(A=a.capitalize(), B=b.capitalize(), b=b) for a, b in clauses)


def words_of(text):
    return re.findall(r"\w+", text.lower())


def longest_shared_run(text, source):
    words, haystack = words_of(text), f" {' '.join(words_of(source))} "
    length = 0
    for start in range(len(words)):
        while start + length < len(words) and f" {' '.join(words[start : start + length + 1])} " in haystack:
            length += 1
    return length


def is_balanced(text):
    marks = re.sub(r"[^“”‘’()]", "", text)
    while (shorter := re.sub(r"“”|‘’|\(\)", "", marks)) != marks:
        marks = shorter
    return not marks
