"""Proposing a work's author, title and year from where its file lies and what it is called."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

# Folders that are named for their role or their contents, and never for a person.
_ROLE = re.compile(
    r"(?:(?:my|new|un|all|the|untitled|primary|secondary|reference|known|questioned|disputed|train(?:ing)?"
    r"|test(?:ing)?|corpus|corpora|texts?|txt|files?|data|sets?|docs|documents|downloads|desktop|archive"
    r"|folder|authors|candidates|samples|books|novels|works|essays|letters|poems|plays|stories|uploads?"
    r"|tmp|temp)[\W_\d]*)*",
    re.IGNORECASE,
)
_YEAR = re.compile(r"[\s_(\[-]+(1[0-9]{3}|20[0-9]{2})[)\]]?$")
_NOT_A_NAME = re.compile(
    r"(?i:(?:the|an|my|chapter|part|vol|volume|page|doc|document|text|file|scan|img|draft|untitled)_)"
    r"|[^_]+_(?:and|of|in|to|for|from|with)_|[\W\d]+_"
)
# What programs write when no one has given a name.
_PLACEHOLDER = re.compile(
    r"(microsoft office |windows )?user|admin(istrator)?|owner|unknown|author|python-docx|untitled.*"
    r"|word document|microsoft word - .*|.*\.(docx?|pdf|rtf|txt|dvi|indd|qxd)",
    re.IGNORECASE,
)


class Proposal(NamedTuple):
    author: str
    title: str
    year: int | None
    certain: bool = False  # one folder of several, or a column of a table


def propose(paths: Sequence[str]) -> list[Proposal]:
    """A proposal for each of the paths of one upload, which are weighed together."""
    folders = [tuple(path.split("/")[:-1]) for path in paths]
    stems = [_stem(path) for path in paths]
    by_folder = defaultdict(list)
    for folder, stem in zip(folders, stems, strict=True):
        by_folder[folder].append(stem)
    depth = _wrapping_depth(list(by_folder))
    owners = {
        folder: _owner(folder, depth, held, alone=len(by_folder) == 1) for folder, held in by_folder.items()
    }
    certain = len(set(owners.values())) > 1
    return [_proposal(stem, owners[folder], certain) for folder, stem in zip(folders, stems, strict=True)]


def reconcile(proposal: Proposal, stated: Proposal) -> Proposal:
    """Weigh a proposal against what the file states, which is `certain` if it comes from a publisher.

    Names win, since a person chose them and a word processor's metadata often names the typist, unless the
    metadata shows that the name is no author's: `federalist_18`, `ENG18652_Carroll`.
    """
    named, credited = _words(proposal.author), _words(stated.author)
    author = proposal.author or stated.author
    if not proposal.certain and not named & credited:
        rest = _words(proposal.title)
        contradicted = credited and (stated.certain or (rest and rest <= credited))
        in_title = named <= _words(stated.title.partition(" by ")[0])
        if contradicted or (in_title and (credited or stated.certain)):
            author = stated.author
    return Proposal(author, stated.title or proposal.title, proposal.year or stated.year)


def natural_order(name: str) -> str:
    """`Austen, Jane, 1775-1817` as `Jane Austen`."""
    name = re.sub(r"\s*(\([^()]*\)|\[[^\[\]]*\])", "", name[:200])
    name = re.sub(r"(?<=[a-z]{4})\.(?=,|\s*$)", "", name)
    parts = [part.strip() for part in name.split(",") if part.strip() and not re.search(r"\d", part)]
    return " ".join(parts[1::-1]) if parts else name.strip()


def stated(value: str) -> str:
    """A field of metadata, unless it is a program's default."""
    return "" if _PLACEHOLDER.fullmatch(value.strip()) else value.strip()


def year_in(date: str) -> int | None:
    found = re.search(r"(?<!\d)(1\d{3}|20\d\d)(?!\d)", date)
    return int(found[1]) if found else None


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))


def _stem(path: str) -> str:
    name = path.rpartition("/")[2][-255:]
    return re.sub(r"(?<=.)\.\w{1,8}$", "", name)


def _wrapping_depth(folders: list[tuple[str, ...]]) -> int:
    """How many levels merely wrap the rest. A stray file beside the wrapper does not change that."""
    depth = 0
    while len({folder[depth] for folder in folders if len(folder) > depth}) == 1 and any(
        len(folder) > depth + 1 for folder in folders
    ):
        depth += 1
    return depth


def _owner(folder: tuple[str, ...], depth: int, stems: list[str], alone: bool) -> str:
    """The author whose folder this is, or nothing where the files' own names should decide."""
    below = [name for name in folder[depth:] if not _ROLE.fullmatch(name)]
    if below and not alone:
        return below[0]
    named = [author for stem in stems if (author := _split_name(stem)[0])]
    # In `Dickens/oliver_twist` and `Dickens/bleak_house`, the underscores only stand for spaces.
    titles = below and below[0][0].isupper() and len(set(named)) == len(named) and "".join(named).islower()
    several = len(set(named)) > 1 or len(stems) == 1
    if len(named) >= 0.8 * len(stems) and (not below or (several and not titles)):
        return ""
    if len(folder) <= depth and not alone:
        return ""
    return next(iter(below or [name for name in folder[:depth][-1:] if not _ROLE.fullmatch(name)]), "")


def _split_name(stem: str) -> tuple[str, str]:
    author, _, title = stem.partition(" - " if " - " in stem.partition("_")[0] else "_")
    if not title.strip() or not re.search(r"[^\W\d]", author) or _NOT_A_NAME.match(stem):
        return "", stem
    return author.strip(), title


def _proposal(stem: str, owner: str, certain: bool) -> Proposal:
    year = _YEAR.search(stem)
    author, title = _split_name(stem)
    if owner and not _words(author) & _words(owner):
        title = stem
    title = (_YEAR.sub("", title) or title).replace("_", " ").strip()
    if not _words(title):
        title = stem.replace("_", " ")
    return Proposal(owner or author, title or stem, int(year[1]) if year else None, certain and bool(owner))
