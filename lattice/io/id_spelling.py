"""Ids that two files spell differently: the settings that change them, and which would help."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from partlat.lattice.errors import InputError, brief
from partlat.lattice.io.options import say, say_each
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import as_elements

Ids = Sequence[Hashable]


def respelled(ids: Ids, source: FileSource) -> tuple[Hashable, ...]:
    """Apply a file's ``strip``, and then its ``shift``."""
    return tuple(_shifted(_stripped(ids, source.options.strip), source.options.shift))


def check_stripped(ids: Ids, source: FileSource) -> None:
    """Ids must stay distinct."""
    commonest, count = Counter(ids).most_common(1)[0]
    if count > 1 or "" in ids:
        fault = f"makes two ids {brief(commonest)}" if count > 1 else "leaves nothing of one id"
        raise InputError(f"{source.file}: {say('strip', source.options.strip)} {fault}; strip less")


def _shifted(ids: Ids, shift: int | None) -> Ids:
    return [one + shift if type(one) is int else one for one in ids] if shift else ids


def _stripped(ids: Ids, text: str | None) -> Ids:
    """Take text off the end at which more ids have it. A last ``*`` takes all that follows."""
    if not text:
        return ids
    if isinstance(ids[0], tuple):  # of several columns
        parts = [_stripped(part, text) for part in zip(*ids, strict=True)]
        return list(zip(*parts, strict=True))
    words = list(map(str, ids))
    if len(text) > 1 and text.endswith("*"):
        return as_elements([word.partition(text[:-1])[0] for word in words])
    if sum(word.endswith(text) for word in words) >= sum(word.startswith(text) for word in words):
        return as_elements([word.removesuffix(text) for word in words])
    return as_elements([word.removeprefix(text) for word in words])


def spelling_advice(sources: Sequence[FileSource]) -> str | None:
    """Name a shift, a prefix or a suffix without which the ids would match, and its setting."""
    first = sources[0].ground.elements
    shifts = [source.options.shift or 0 for source in sources]
    strips = [source.options.strip for source in sources]
    causes, advice = [], {}
    for at, source in enumerate(sources[1:], 1):
        if shift := _shift(first, source.ground.elements):
            shifts[at] += shift
            gap = f"{abs(shift):,} {'more' if shift < 0 else 'less'} than in {sources[0].file}"
            causes.append(f"the ids of {source.file} are shifted: each is {gap}")
            advice["shift"] = say_each("shift", shifts)
        for place, text in zip((0, at), _affixes(first, source.ground.elements), strict=True):
            if text and text != strips[place]:
                strips[place] = text
                is_prefix = str(sources[place].ground.elements[0]).startswith(text)
                affix = f"{'prefix' if is_prefix else 'suffix'} {brief(text)}"
                causes.append(f"the ids of {sources[place].file} have the {affix}")
                advice["strip"] = say_each("strip", strips)
    if not causes:
        return None
    return f"{', and '.join(causes[:2])}. Pass {' and '.join(advice.values())}"


def _shift(first: Sequence[Any], second: Sequence[Any]) -> int:
    """What to add to the second's ids, if only then one side has all of the other's."""

    def are_nested(shift: int) -> bool:
        left, right = set(first), set(_shifted(second, shift))
        return left <= right or right <= left

    if {*map(type, first), *map(type, second)} != {int} or are_nested(0):
        return 0
    gap: int = min(first) - min(second)
    is_likely = abs(gap) == 1 or gap == max(first) - max(second)
    return gap if is_likely and are_nested(gap) else 0


def _affixes(first: Ids, second: Ids) -> tuple[str, str]:
    """What to strip from each side, if only then they share some ids, and none merge."""
    if not set(first).isdisjoint(second):
        return "", ""
    sides = [list(map(str, first)), list(map(str, second))]
    backwards = [[word[::-1] for word in words] for words in sides]
    suffixes = [text[::-1] for text in _own_prefixes(backwards)]
    sizes = [";size=*" if ";size=" in words[0] else "" for words in sides]
    for mine, theirs in (suffixes, _own_prefixes(sides), sizes):
        left, right = set(_stripped(first, mine)), set(_stripped(second, theirs))
        if len(left) == len(first) and len(right) == len(second) and left & right:
            return mine, theirs
    return "", ""


def _own_prefixes(sides: list[list[str]]) -> list[str]:
    """What all the words of each side begin with, less the end of it that both sides have."""
    prefixes = [_common_prefix(words) for words in sides]
    shared = _common_prefix([prefix[::-1] for prefix in prefixes])[::-1]
    return [prefix.removesuffix(shared) for prefix in prefixes]


def _common_prefix(words: list[str]) -> str:
    prefix, last = min(words), max(words)
    length = next((at for at, letter in enumerate(prefix) if letter != last[at]), len(prefix))
    return prefix[:length]
