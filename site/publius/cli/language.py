"""`publius train`, `score` and `generate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from chains.errors import InputError
from chains.language.settings import Settings, default_order
from chains.progress import portion
from publius.cli import app
from publius.cli.console import notice, print_json, progress_bar
from publius.cli.reading_options import Reader, reads_texts

Format = Annotated[Literal["text", "json"], Option("--format", help="How to print the result.")]
_LENGTH, _CONSTRAINTS, _ODDS = "Length (one sentence, unless given)", "Constraints", "Odds"


@app.command()
@reads_texts
def train(
    read: Reader,
    texts: Annotated[list[Path], Argument(help="Files, folders or ZIP archives.")],
    output: Annotated[Path, Option("--output", "-o", help="The chain file to write.")],
    unit: Annotated[Literal["word", "char", "spaced"], Option(help="What one token is.")] = "word",
    order: Annotated[
        int | None, Option(help="Earlier tokens that the next depends on: 2, or 4 for char.")
    ] = None,
    lowercase: Annotated[bool, Option("--lowercase", help="Ignore capitals.")] = False,
    split: Annotated[Literal["sentence", "line", "text"], Option(help="What one sequence is.")] = "sentence",
    smoothing: Annotated[
        Literal["kneser-ney", "mle", "dirichlet", "interpolated", "backoff"],
        Option(help="How unseen transitions get a probability."),
    ] = "kneser-ney",
    strength: Annotated[
        float | None, Option(help="Dirichlet's a or interpolation's λ; fitted unless given.")
    ] = None,
    choose: Annotated[
        bool, Option("--choose", help="Pick order and smoothing by held-out likelihood.")
    ] = False,
    source: Annotated[bool, Option(help="Keep the texts in the file, to limit and trace copying.")] = True,
    arpa: Annotated[Path | None, Option(help="Also write an ARPA file, for KenLM or SRILM.")] = None,
) -> None:
    """Train a chain on some texts."""
    import chains

    settings = Settings(
        unit, default_order(unit) if order is None else order, lowercase, split, smoothing, strength
    )
    for path in filter(None, (output, arpa)):
        if any(path.resolve() == text.resolve() for text in texts):
            raise InputError(f"{path} is one of the texts; name another file to write.")
    with progress_bar() as progress:
        found = read(*texts, raw=settings.verbatim, progress=portion(progress, 0, 0.2))
        if choose:
            settings = chains.choose(
                found, unit=unit, lowercase=lowercase, split=split, progress=portion(progress, 0.2, 0.8)
            ).settings
        chain = chains.train(
            found, progress=portion(progress, 0.8 if choose else 0.2, 0.9), **asdict(settings)
        )
        progress("Saving", 0.9)
        chain.save(output, source=source)
        if arpa:
            chain.write_arpa(arpa)
    notice(f"Wrote {output}: order {settings.order}, {settings.smoothing}, {chain.token_count:,} tokens.")


@app.command()
def score(
    chain: Annotated[Path, Argument(help="A chain file.")],
    file: Annotated[Path, Argument(help="The text to score.")],
    initial: Annotated[
        Literal["starts", "stationary"], Option(help="Where a sequence's first token gets its probability.")
    ] = "starts",
    encoding: Annotated[str | None, Option(help="Read plain text in this encoding.")] = None,
    output_format: Format = "text",
) -> None:
    """Say how likely a text is under a chain."""
    import chains

    opened = chains.load(chain)
    found = opened.score(chains.read(file, raw=opened.settings.verbatim, encoding=encoding), initial)
    if output_format == "json":
        print_json(found.as_dict())
        return
    print(f"Tokens           {found.tokens:,} ({found.unknown:,} unknown)")
    if found.impossible:
        print(f"Probability      0: the chain never saw {found.impossible}")
    else:
        print(f"Log2-likelihood  {found.log2_likelihood:,.3f}")
        print(f"Bits per token   {found.bits_per_token:.4f}")
        print(f"Perplexity       {found.perplexity:,.3f}")


@app.command()
def generate(
    files: Annotated[list[Path], Argument(metavar="CHAIN...", help="A chain file, or several to blend.")],
    count: Annotated[int, Option(help="How many samples.")] = 1,
    seed: Annotated[int | None, Option(help="The same seed gives the same samples.")] = None,
    words: Annotated[int | None, Option(help="Exactly so many words.", rich_help_panel=_LENGTH)] = None,
    sentences: Annotated[
        int | None, Option(help="So many sentences or lines.", rich_help_panel=_LENGTH)
    ] = None,
    characters: Annotated[
        int | None, Option(help="Up to so many characters.", rich_help_panel=_LENGTH)
    ] = None,
    min_words: Annotated[int | None, Option(rich_help_panel=_LENGTH)] = None,
    max_words: Annotated[int | None, Option(rich_help_panel=_LENGTH)] = None,
    min_characters: Annotated[int | None, Option(rich_help_panel=_LENGTH)] = None,
    max_characters: Annotated[int | None, Option(rich_help_panel=_LENGTH)] = None,
    start: Annotated[str, Option(help="Words to start with.", rich_help_panel=_CONSTRAINTS)] = "",
    contain: Annotated[
        list[str] | None, Option(help="A phrase to hold; repeatable.", rich_help_panel=_CONSTRAINTS)
    ] = None,
    end: Annotated[str, Option(help="Words to end with.", rich_help_panel=_CONSTRAINTS)] = "",
    never: Annotated[
        list[str] | None, Option(help="A phrase to avoid; repeatable.", rich_help_panel=_CONSTRAINTS)
    ] = None,
    max_copy: Annotated[
        int | None,
        Option(help="The longest run of words to copy: 12 where possible.", rich_help_panel=_CONSTRAINTS),
    ] = None,
    original: Annotated[bool, Option(help="Limit copying.", rich_help_panel=_CONSTRAINTS)] = True,
    balanced: Annotated[
        bool, Option(help="Balance quotes and brackets.", rich_help_panel=_CONSTRAINTS)
    ] = True,
    weight: Annotated[
        list[float] | None, Option(help="A chain's share; one for each.", rich_help_panel=_ODDS)
    ] = None,
    order: Annotated[
        int | None, Option(help="Use less context than the chain has.", rich_help_panel=_ODDS)
    ] = None,
    temperature: Annotated[
        float, Option(help="Below 1 is tamer, above 1 wilder.", rich_help_panel=_ODDS)
    ] = 1.0,
    top_p: Annotated[
        float, Option(help="Keep the likeliest tokens up to this share.", rich_help_panel=_ODDS)
    ] = 1.0,
    smoothed: Annotated[
        bool, Option("--smoothed", help="Allow unseen transitions.", rich_help_panel=_ODDS)
    ] = False,
    odds: Annotated[
        bool, Option("--odds", help="List what can follow --start.", rich_help_panel=_ODDS)
    ] = False,
    output_format: Format = "text",
) -> None:
    """Write text in a chain's voice."""
    import chains
    from chains import synthesis

    voices = [chains.load(path) for path in files]
    request = synthesis.Request(
        count=count, seed=seed, sentences=sentences, words=words, characters=characters, min_words=min_words,
        max_words=max_words, min_characters=min_characters, max_characters=max_characters, start=start,
        contain=contain or (), end=end, never=never or (), max_copy=max_copy, original=original,
        balanced=balanced, weights=weight, order=order, temperature=temperature, top_p=top_p,
        smoothed=smoothed,
    )  # fmt: skip
    if odds:
        options = synthesis.next_odds(voices, top=25, **asdict(request)).options
        if output_format == "json":
            print_json([{"token": option.spelling, "probability": option.probability} for option in options])
        else:
            print("\n".join(f"{option.probability:7.2%}  {option.spelling or '(end)'}" for option in options))
        return
    samples = synthesis.generate(voices, **asdict(request))
    for message in samples[0].notices:
        notice(message)
    if output_format == "json":
        print_json([sample.as_dict() for sample in samples])
    else:
        print(synthesis.join_samples([sample.text for sample in samples]))
