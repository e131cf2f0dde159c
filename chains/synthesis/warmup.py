from chains.language.training import train
from chains.synthesis import generate


def warm_up() -> None:
    chain = train("One (short) text goes on. " * 500 + "One short text goes on and on and on.")
    generate(chain, start="One (", contain="and", words=60, sentences=2, top_p=0.99999, seed=0)[0].as_dict()
