"""Ids that two files spell differently: the settings that change them, and which would help."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from partlat.lattice.errors import InputError, brief, plural
from partlat.lattice.io.options import FileOptions, say, say_each
from partlat.lattice.io.source import FileSource
from partlat.lattice.io.words import as_elements

Ids = Sequence[Hashable]


def respelled(ids: Ids, options: FileOptions) -> Ids:
    """Apply ``strip``, and then ``shift``."""
    return _shifted(_stripped(ids, options.strip), options.shift)


def with_ids_respelled(source: FileSource) -> FileSource:
    """The same for a file, whose ids must stay distinct."""
    strip, shift = source.options.strip, source.options.shift
    if not source.ids or not (strip or shift):
        return source
    ids = tuple(respelled(source.ids, source.options))
    if "" in ids or len(set(ids)) < len(ids):
        ((twin, count),) = Counter(ids).most_common(1)
        fault = f"makes two ids {brief(twin)}" if count > 1 else "leaves nothing of one id"
        raise InputError(f"{source.file}: {say('strip', strip)} {fault}; strip less")
    changed = sum(old != new for old, new in zip(source.ids, ids, strict=True))
    given = (say(name, value) for name, value in (("strip", strip), ("shift", shift)) if value)
    note = f"{' and '.join(given)} changed {plural(changed, 'id')}"
    return replace(source, ids=ids, notes=(*source.notes, note))


def _shifted(ids: Ids, shift: int | None) -> Ids:
    return [one + shift if type(one) is int else one for one in ids] if shift else ids


def _stripped(ids: Ids, text: str | None) -> Ids:
    """Take text off the end at which more ids have it. A last ``*`` takes all that follows."""
    if not text:
        return ids
    words = list(map(str, ids))
    if len(text) > 1 and text.endswith("*"):
        return as_elements([word.partition(text[:-1])[0] for word in words])
    at_end = sum(word.endswith(text) for word in words) >= sum(w.startswith(text) for w in words)
    return as_elements([w.removesuffix(text) if at_end else w.removeprefix(text) for w in words])


def spelling_advice(sources: Sequence[FileSource]) -> str | None:
    """Name a shift, a prefix or a suffix without which the ids would match, and its setting."""
    first, *others = sources
    shifts = [0, *(_shift(first.ground.elements, other.ground.elements) for other in others)]
    for source, shift in zip(sources, shifts, strict=True):
        if shift:
            totals = [(one.options.shift or 0) + shifts[at] for at, one in enumerate(sources)]
            return (
                f"the ids of {source.file} are shifted: each is {abs(shift):,} "
                f"{'more' if shift < 0 else 'less'} than in {first.file}. "
                f"Pass {say_each('shift', totals)}"
            )
    pairs = [_affixes(first.ground.elements, other.ground.elements) for other in others]
    texts = [max(mine for mine, _ in pairs), *(theirs for _, theirs in pairs)]
    causes = [
        f"the ids of {source.file} have the "
        f"{'prefix' if str(source.ground.elements[0]).startswith(text) else 'suffix'} {brief(text)}"
        for source, text in zip(sources, texts, strict=True)
        if text
    ]
    values = [text or source.options.strip for source, text in zip(sources, texts, strict=True)]
    return f"{', and '.join(causes[:2])}. Pass {say_each('strip', values)}" if causes else None


def _shift(first: Sequence[Any], second: Sequence[Any]) -> int:
    """What to add to the second's ids, if then one side has all the other's, as it has not now."""

    def are_nested(shift: int) -> bool:
        left, right = set(first), set(_shifted(second, shift))
        return left <= right or right <= left

    if not all(type(one) is int for ids in (first, second) for one in ids) or are_nested(0):
        return 0
    gap: int = min(first) - min(second)
    is_likely = abs(gap) == 1 or gap == max(first) - max(second)
    return gap if is_likely and are_nested(gap) else 0


def _affixes(first: Ids, second: Ids) -> tuple[str, str]:
    """What to strip from each side, if they share no id with it, and some without."""
    if not set(first).isdisjoint(second):
        return "", ""
    sides = [list(map(str, ids)) for ids in (first, second)]
    backwards = [[word[::-1] for word in words] for words in sides]
    suffixes = [text[::-1] for text in _own_starts(backwards)]
    sizes = [";size=*" if ";size=" in words[0] else "" for words in sides]
    for mine, theirs in (suffixes, _own_starts(sides), sizes):
        left, right = set(_stripped(first, mine)), set(_stripped(second, theirs))
        if len(left) + len(right) == len(first) + len(second) and not left.isdisjoint(right):
            return mine, theirs
    return "", ""


def _own_starts(sides: list[list[str]]) -> list[str]:
    """What all the words of each side begin with, less the end of it that both sides have."""
    starts = [_common_start(words) for words in sides]
    shared = len(_common_start([start[::-1] for start in starts]))
    return [start[: len(start) - shared] for start in starts]


def _common_start(words: list[str]) -> str:
    least, greatest = min(words), max(words)
    return least[: next((i for i, c in enumerate(least) if c != greatest[i]), len(least))]
