"""A linear SVM on sublinear TF-IDF of character 2-4-grams and word 1-2-grams, on 500-word chunks."""

import csv
import re
import sys
import zipfile

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

WORD = re.compile(r"[\u3000-\u9fff]\s*|[^\s\u3000-\u9fff]+\s*")  # Each kana or ideograph is a word.


def texts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist() if not name.endswith("/")}


def chunks(text):
    words = WORD.findall(text)
    count = max(1, round(len(words) / 500))
    return ["".join(words[len(words) * n // count : len(words) * (n + 1) // count]) for n in range(count)]


def main():
    known, questioned = map(texts, sys.argv[1:3])
    samples = [(chunk, name.split("/")[0]) for name, text in known.items() for chunk in chunks(text)]
    features = make_union(
        TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True, min_df=2, lowercase=False),
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2, token_pattern=r"\w+|[^\w\s]"),
    )
    model = make_pipeline(features, LinearSVC(random_state=0)).fit(*zip(*samples, strict=True))
    best = model.predict(questioned.values())
    rows = [("text", "best", "verdict"), *zip(questioned, best, best, strict=True)]
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
