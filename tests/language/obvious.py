"""The estimators as textbooks give them, on dictionaries of tuples."""

from collections import Counter


class Obvious:
    def __init__(self, lines, order):
        self.order = order
        self.counts = Counter()
        for line in lines:
            tokens = ["<s>", *line, "</s>"]
            for end in range(1, len(tokens)):
                for start in range(max(0, end - order), end + 1):
                    self.counts[tuple(tokens[start : end + 1])] += 1
        self.states = sorted({gram[-1] for gram in self.counts} | {"<unk>"})

    def after(self, context, counts=None):
        return {gram[-1]: n for gram, n in (counts or self.counts).items() if gram[:-1] == context}

    def mle(self, token, context):
        seen = self.after(context)
        return seen.get(token, 0) / sum(seen.values())

    def dirichlet(self, token, context, a):
        seen = self.after(context)
        if not seen:
            return self.dirichlet(token, context[1:], a)
        return (seen.get(token, 0) + a) / (sum(seen.values()) + a * len(self.states))

    def interpolated(self, token, context, weight):
        lower = self.interpolated(token, context[1:], weight) if context else 1 / len(self.states)
        return (1 - weight) * self.mle(token, context) + weight * lower if self.after(context) else lower

    def kneser_ney(self, token, context):
        lower = self.kneser_ney(token, context[1:]) if context else 1 / len(self.states)
        adjusted = {
            gram: n if len(gram) > self.order or gram[0] == "<s>" else sum(g[1:] == gram for g in self.counts)
            for gram, n in self.counts.items()
            if len(gram) == len(context) + 1
        }
        seen = self.after(context, adjusted) if adjusted else {}
        if not seen:
            return lower
        n = Counter(adjusted.values())
        discounts = [0, 0.5, 1, 1.5]
        if n[1] and n[2] and n[3]:
            estimated = [k - (k + 1) * (n[1] / (n[1] + 2 * n[2])) * n[k + 1] / n[k] for k in (1, 2, 3)]
            discounts = [0, *estimated] if min(estimated) > 0 else discounts
        count, freed = seen.get(token, 0), sum(discounts[min(c, 3)] for c in seen.values())
        return (count - discounts[min(count, 3)] + freed * lower) / sum(seen.values())

    def katz(self, token, context):
        seen = self.after(context)
        if not seen:
            return self.katz(token, context[1:])
        n = Counter(count for gram, count in self.counts.items() if len(gram) == len(context) + 1)
        kept = {r: r - 0.5 for r in range(1, 6)}
        if all(n[r] for r in kept) and 6 * n[6] != n[1]:
            common = 6 * n[6] / n[1]
            turing = {r: ((r + 1) * n[r + 1] / n[r] - r * common) / (1 - common) for r in kept}
            kept = turing if all(0 < turing[r] < r for r in kept) else kept
        total = sum(seen.values()) + (min(seen.values()) > 5)
        shares = {word: kept.get(count, count) / total for word, count in seen.items()}
        spare = 1 - sum(shares.values())
        if not context:
            return shares.get(token, 0) + spare / len(self.states)
        if token in seen:
            return shares[token]
        return (
            spare * self.katz(token, context[1:]) / (1 - sum(self.katz(word, context[1:]) for word in seen))
        )
