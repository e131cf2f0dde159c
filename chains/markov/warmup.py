"""Compiles every kernel of the lab."""

from chains.markov.chain import MarkovChain
from chains.markov.link_scanner import scan
from chains.markov.links import Links
from chains.markov.ranking import pagerank
from chains.markov.walks import Walker


def warm_up() -> None:
    for content, weighted in ((b"a b\nb a\n", False), (b"a b 1\nb a 2\n", True)):
        pagerank(Links(*scan(content, 0, " ", weighted)))
    walker = Walker(MarkovChain([[0, 1], [1, 0]]))
    walker.path(0, 1, 0)
    walker.cover(0, 1, 0)
