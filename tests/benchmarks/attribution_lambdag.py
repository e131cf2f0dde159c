"""LambdaG (Nini and others, arXiv 2403.08462), with content words masked by frequency, not part of speech.

A Kneser-Ney 10-gram model of the suspect is held against 30 reference models, each trained on as many
sentences drawn from the other authors.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from chains import threads
from chains.kernels import kernel
from chains.language.settings import Settings
from chains.language.spelling import is_word
from chains.language.tokens import FIRST_WORD, START, UNKNOWN, encode

LONGEST, DISCOUNT, REFERENCES, KEPT_WORDS = 10, 0.75, 30, 300


def score(known, questioned, suspects, wanted):
    """The mean log likelihood ratio for each questioned text and suspect, where `wanted`."""
    coded = encode([text.prose for text in (*known, *questioned)], Settings(lowercase=True))
    known_end = coded.text_starts[len(known)]
    kept = np.array([n < FIRST_WORD or not is_word(word) for n, word in enumerate(coded.types)])
    kept[np.argsort(-np.bincount(coded.ids[:known_end], minlength=len(kept)) * ~kept)[:KEPT_WORDS]] = True
    ids = np.where(kept[coded.ids], coded.ids, UNKNOWN)
    grams = number_grams(ids)
    starts = np.flatnonzero(ids[:known_end] == START)
    sentences = np.column_stack([starts, np.append(starts[1:], known_end)])
    authors = np.array([text.author for text in known])[
        np.searchsorted(coded.text_starts, starts, "right") - 1
    ]
    texts = np.column_stack([coded.text_starts[len(known) : -1], coded.text_starts[len(known) + 1 :]])

    def one_suspect(place):
        random, own = np.random.default_rng(place), authors == suspects[place]
        tables = np.zeros((grams.max() + 1, 3), np.int32)
        samples = [random.choice(sentences[~own], own.sum(), replace=False) for _ in range(REFERENCES)]
        likelihoods = [
            kneser_ney(ids, grams, sample, texts[wanted[:, place]], tables, kept.sum())
            for sample in (sentences[own], *samples)
        ]
        column = np.zeros(len(texts))
        column[wanted[:, place]] = likelihoods[0] - np.mean(likelihoods[1:], axis=0)
        return column

    return np.column_stack(threads.spread(one_suspect, range(len(suspects))))


def calibrate(scores, true, cases):
    """Logistic regression on the other suspects' test cases: labelled data that Publius does not get."""
    ratios = np.zeros_like(scores)
    for place in range(scores.shape[1]):
        others = cases & (np.arange(scores.shape[1]) != place)
        line = LogisticRegression(class_weight="balanced").fit(scores[others, None], true[others])
        ratios[:, place] = line.decision_function(scores[:, place, None])
    return ratios


def number_grams(ids):
    """`grams[i, n]` numbers the n tokens that end at i, with start markers before a sentence."""
    grams = np.zeros((len(ids), LONGEST + 1), np.int32)
    for n in range(1, LONGEST + 1):
        before = np.where(ids == START, 0, np.roll(grams[:, n - 1], 1)).astype(np.int64)
        numbers = np.unique(before * (ids.max() + 1) + ids, return_inverse=True)[1]
        grams[:, n] = numbers + grams[:, n - 1].max() + 1
    return grams


@kernel
def kneser_ney(ids, grams, sentences, texts, tables, vocabulary):
    """Each text's log likelihood. `tables` has a gram's count, and as a context its total and types."""
    for start, stop in sentences:
        for i in range(start + 1, stop):
            for n in range(LONGEST, 0, -1):
                tables[grams[i, n], 0] += 1
                tables[grams[i - 1, n - 1], 1] += 1
                if tables[grams[i, n], 0] > 1:  # Shorter grams count the distinct ways they are preceded.
                    break
                tables[grams[i - 1, n - 1], 2] += 1
    likelihoods = np.zeros(len(texts))
    for text, (start, stop) in enumerate(texts):
        for i in range(start + 1, stop):
            if ids[i] != START:
                probability = 1 / vocabulary
                for n in range(1, LONGEST + 1):
                    context = grams[i - 1, n - 1]
                    if tables[context, 1] == 0:
                        break
                    own = max(tables[grams[i, n], 0] - DISCOUNT, 0)
                    probability = (own + DISCOUNT * tables[context, 2] * probability) / tables[context, 1]
                likelihoods[text] += np.log(probability)
    for start, stop in sentences:
        for i in range(start, stop):
            for gram in grams[i]:
                tables[gram] = 0
    return likelihoods
