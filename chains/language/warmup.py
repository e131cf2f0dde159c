from chains.language.training import train
from chains.language.validation import is_sound


def warm_up() -> None:
    for unit in ("word", "char", "spaced"):
        chain = train(["One short text. Two sentences.", "And another."], unit=unit)
        chain.score("One sentence.")
        is_sound(chain)
