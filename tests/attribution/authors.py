"""Made-up authors: each is a chain over one made-up vocabulary, with leanings of its own."""

import itertools

import numpy as np

from chains.reading import Text

WORDS = ["".join(parts) for parts in itertools.product("bdklmnrst", "aeiou", ["", "n", "la", "sh", "rem"])]
NAMES = ["Ada", "Bram", "Cleo", "Dov", "Edda"]


def write(author, words, seed):
    common = np.random.default_rng(0).permutation(1 / np.arange(2, len(WORDS) + 2))
    style = np.random.default_rng(list(author.encode()))
    rates = common * style.lognormal(0, 0.6, len(WORDS)) * style.lognormal(0, 0.6, (8, len(WORDS)))
    bounds = np.cumsum(rates / rates.sum(axis=1, keepdims=True), axis=1)
    random = np.random.default_rng([seed, *author.encode()])
    sentences, word = [], 0
    while words > 0:
        sentence = []
        for draw in random.random(min(words, random.integers(5, 15))):
            word = int(np.searchsorted(bounds[word % 8], draw))
            sentence.append(WORDS[word])
        words -= len(sentence)
        sentences.append(" ".join(sentence).capitalize() + ".")
    return " ".join(sentences)


def corpus(names=NAMES, works=4, words=1200):
    return [Text(f"{name}/{n}.txt", write(name, words, n), name) for name in names for n in range(works)]
