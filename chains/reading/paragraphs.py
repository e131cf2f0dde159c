"""One layout for prose, however it was typed: a blank line between paragraphs, and other line breaks kept."""

import re
from itertools import pairwise

_CLOSERS = "\"'”’»«“)]_*」』） "
_STOPS = frozenset(".!?…:—。！？।؟")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
_UNSPACED_BREAK = re.compile(rf"\n(?<={_UNSPACED.pattern}\n)(?={_UNSPACED.pattern})")
_INDENTED_START = re.compile(r"\n(?<=[.!?:\"'”’»。」]\n)(?=[ \t\u3000])")
_BROKEN_COMPOUND = re.compile(r"-\n(?<=[^\W_]-\n)(?=\w)(?!(?:and|or|und|oder) )")
_BROKEN_AT_DASH = re.compile(r"\n(?:(?<=\S--\n)|(?<=\S—\n))(?=\S)|\n(?=(?:--|—)[a-z])(?<=\w\n)")
_SAMPLE = 6000
_LONGEST_VERSE = 100


def ends_sentence(line: str) -> bool:
    bare = line.rstrip(_CLOSERS)
    return bare[-1:] in _STOPS or line[-1:] in ('"', "”", "」", "』")


def tidy(content: str) -> str:
    """Mark every paragraph with one blank line, and drop the white space around lines."""
    if "\n" not in content:
        return content.strip()
    middle = max(0, len(content) // 2 - _SAMPLE // 2)
    sample = content[middle : middle + _SAMPLE]
    unspaced = not sample.isascii() and len(_UNSPACED.findall(sample[:200])) > len(sample[:200]) / 2
    width = _wrapping_width(sample, unspaced)
    lines = sample.count("\n")
    unmarked = len(re.findall(r"\n\s*\n", sample.strip())) <= lines // 40
    if width and unmarked and len(_INDENTED_START.findall(sample)) < lines / 2:
        content = _INDENTED_START.sub("\n\n", content)
    blocks = "\n".join(map(str.strip, content.split("\n"))).split("\n\n")
    blocks = list(filter(None, map(str.strip, blocks)))
    if not width:
        longest = _LONGEST_VERSE // 2 if unspaced else _LONGEST_VERSE
        return "\n\n".join([_part_lines(block, longest) if "\n" in block else block for block in blocks])
    if unmarked:
        blocks = [_part_wrapped(block, width) for block in blocks]
    prose = _join_wrapped(blocks, width)
    if unspaced:
        return _UNSPACED_BREAK.sub("", prose)
    return _BROKEN_AT_DASH.sub(lambda found: _close_dash(found, width), _BROKEN_COMPOUND.sub("-", prose))


def reflow(prose: str) -> str:
    """For display: the breaks of hard wrapping become spaces, so offsets hold and verse keeps its lines."""
    if not (width := _wrapping_width(prose[:_SAMPLE], unspaced=False)):
        return prose
    return re.sub(rf"(?m)^(.{{{width * 2 // 3},}})\n(?!\n)", r"\1 ", prose)


def _wrapping_width(sample: str, unspaced: bool) -> int:
    """The usual length of a full line, or 0 if the text is not hard-wrapped."""
    lines = list(filter(None, map(str.strip, sample.split("\n"))))
    # A wrapped line stops in mid-sentence, where a line of verse is followed by a capital.
    broken = sorted(
        len(line)
        for line, following in pairwise(lines)
        if following[0].isalpha() and not following[0].isupper() and not ends_sentence(line)
    )
    width = broken[len(broken) // 2] if broken else 0
    slack = 2 if unspaced else width / 5
    full = [length for length in broken if abs(length - width) <= slack]
    wrapped = len(full) >= 0.6 * len(broken) and sum(full) >= 0.2 * sum(map(len, lines))
    return width if wrapped and (18 if unspaced else 32) <= width <= 260 else 0


def _part_lines(block: str, longest: int) -> str:
    """Where some line is too long for verse, each line is a paragraph, but for runs of verse among them."""
    lines = block.split("\n")
    if max(map(len, lines)) <= longest:
        return block
    for index, (line, following) in enumerate(pairwise(lines[:])):
        verse = len(line) <= longest and len(following) <= longest
        if ends_sentence(line) or not (verse or following[0].islower()):
            lines[index] += "\n"
    return "\n".join(lines)


def _part_wrapped(block: str, width: int) -> str:
    """With no blank lines to go by, a paragraph ends where a sentence does and the next word had room."""
    lines = block.split("\n")
    room = 0.9 * width
    for index in [index for index, line in enumerate(lines[:-1]) if len(line) < room]:
        line, following = lines[index], lines[index + 1]
        if len(line) + following.find(" ") + 1 < room and not following[0].islower():
            heads_prose = len(line) < room / 2 and len(following) >= room
            if ends_sentence(line) or line.isupper() or heads_prose:
                lines[index] += "\n"
    return "\n".join(lines)


def _join_wrapped(blocks: list[str], width: int) -> str:
    """Join paragraphs, but close the blank lines of double spacing, which fall in mid-sentence."""
    pieces: list[str] = []
    double_spaced = False
    least, most = int(0.75 * width), int(1.25 * width)
    for block, following in pairwise(blocks):
        if least <= len(block) <= most and "\n" not in block:
            runs_on = block[-1].islower() or block[-1] in ",;"
            double_spaced = (
                following[0].islower()
                or (double_spaced and not ends_sentence(block))
                or (runs_on and "\n" not in following and len(following) >= least)
            )
        else:
            double_spaced = False
        pieces += block, "\n" if double_spaced else "\n\n"
    return "".join(pieces + blocks[-1:])


def _close_dash(found: re.Match[str], width: int) -> str:
    """Wrapping breaks a line at a dash where there was no space. A shorter line is verse, and stays."""
    length = found.start() - found.string.rfind("\n", 0, found.start()) - 1
    return "" if length >= 0.8 * width else "\n"
