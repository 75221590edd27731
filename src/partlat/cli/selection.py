"""Which of the clusterings in some files a command takes, and what it calls them."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field

from partlat.cli.common import remark
from partlat.lattice import limits
from partlat.lattice.errors import InputError, brief, plural, some
from partlat.lattice.io.options import say
from partlat.lattice.io.selection import Selection, too_few
from partlat.lattice.io.source import FileSource, unique_names
from partlat.metrics.results.text_table import name_text

_LISTED = 30


@dataclass
class AllClusterings(Selection):
    """Every clustering, of which there must be two. ``needed`` says so in the command's words."""

    needed: str
    names: list[str] = field(default_factory=list)

    def pick(self, sources: Sequence[FileSource]) -> list[list[str]]:
        """Also sets ``names``, with the file's where two files would otherwise share one."""
        picked = self.offered(sources)
        for source, names in zip(sources, picked, strict=True):
            if len(names) < (2 if len(sources) == 1 else 1):
                raise too_few(source, names, self.needed)
        self.names = [name for names in picked for name in names]
        limits.PAIRWISE.check(len(self.names))
        if len(set(self.names)) < len(self.names):
            self.names = _named_by_file(sources, picked)
        return picked


@dataclass
class DrawColumns(Selection):
    """Every clustering, as a draw. A column of counts must not pass for one."""

    def pick(self, sources: Sequence[FileSource]) -> list[list[str]]:
        """With no columns named, a table's must all be fine, or none."""
        picked = super().pick(sources)
        for source, names in zip(sources, picked, strict=True):
            fine = [name for name in names if source.is_table and source.columns[name].is_fine]
            if self.columns is None and 0 < len(fine) < len(names):
                others = tuple(name for name in names if name not in fine)
                raise InputError(
                    f"{source.file}: {some(fine)} may hold counts, having more "
                    f"labels than half the rows. Pass {say('columns', others)} for the others, "
                    f"or {say('columns', tuple(names))} for them all"
                )
        return picked


@dataclass
class Sides(Selection):
    """The reference, from the first file; and the candidates, from the others if there are any."""

    reference: str | None
    patterns: Sequence[str]
    names: list[str] = field(default_factory=list)

    def named(self, place: int, count: int) -> tuple[str, ...]:
        """What is asked for in one of ``count`` files."""
        names = super().named(place, count)
        if self.reference and place == 0:
            names += (self.reference,)
        if place > 0 or count == 1:
            names += tuple(self.patterns)
        return names

    def pick(self, sources: Sequence[FileSource]) -> list[list[str]]:
        """Also sets ``names``, the reference's first. Several files lend theirs to candidates."""
        offered = self.offered(sources)
        if len(sources) == 1:
            picked = [self._in_one_file(sources[0], offered[0])]
        else:
            picked = self._in_several_files(sources, offered)
        self.names = [name for names in picked for name in names]
        if len(sources) > 2:
            self.names[1:] = _named_by_file(sources[1:], picked[1:])
        noun = "candidates" if len(self.names) > 2 else "candidate"
        remark(f"reference {brief(self.names[0])}, {noun} {some(self.names[1:])}")
        return picked

    def _in_one_file(self, source: FileSource, offered: list[str]) -> list[str]:
        asked = source.choose(self.patterns)
        reference = self._named_reference(source)
        if reference is None:
            if not offered or len({*offered, *asked}) == 1:
                raise too_few(source, offered, "compare needs a reference and a candidate")
            rest = [name for name in offered if name not in asked]
            if len(rest) != (1 if asked else 2):
                raise _undecided([source], [offered])
            reference = rest[0]
        # A pattern leaves the reference out, but a column may be compared with itself by name.
        candidates = [name for name in asked or offered if name != reference] or asked
        if not candidates:
            raise too_few(source, offered, "compare needs a candidate")
        return [reference, *candidates]

    def _in_several_files(
        self, sources: Sequence[FileSource], offered: list[list[str]]
    ) -> list[list[str]]:
        picked = [source.choose(self.patterns) for source in sources[1:]]
        reference = self._named_reference(sources[0])
        picked.insert(0, [] if reference is None else [reference])
        for at, source in enumerate(sources):
            if not picked[at] and not offered[at]:
                raise too_few(source)
            if not picked[at] and reference is None and len(offered[at]) > 1:
                raise _undecided(sources, offered)
        return [asked or names for asked, names in zip(picked, offered, strict=True)]

    def _named_reference(self, source: FileSource) -> str | None:
        if self.reference is None:
            return None
        names = source.choose([self.reference])
        if len(names) > 1:
            cause = f"{brief(self.reference)} is {some(names)}"
            raise InputError(f"--reference takes one column, but {cause}")
        return names[0]


def _named_by_file(sources: Sequence[FileSource], picked: list[list[str]]) -> list[str]:
    return unique_names(
        f"{source.file}: {name}" if len(names) > 1 else source.file
        for source, names in zip(sources, picked, strict=True)
        for name in names
    )


def _undecided(sources: Sequence[FileSource], offered: list[list[str]]) -> InputError:
    lines = []
    for source, names in list(zip(sources, offered, strict=True))[:3]:
        lines.append(f"{source.file} has {plural(len(names), 'clustering')}:")
        shown = {name_text(name, 80): source.columns[name] for name in names[:_LISTED]}
        width = max(map(len, shown), default=0)
        for name, column in shown.items():
            lines.append(f"  {name:<{width}}  {plural(len(column.used), 'label')}")
        if len(names) > _LISTED:
            lines.append(f"  and {len(names) - _LISTED:,} more")
    reference, candidate = (
        shlex.quote(name_text(name, 200)) for name in (offered[0][0], (offered[-1] or ["COL"])[-1])
    )
    lines.append(
        f"Choose two, as in --reference {reference} --candidate {candidate}. "
        "With --reference alone, all the others are ranked"
    )
    if any(source.format == "npy" and len(source.names) > 1 for source in sources):
        lines.append("If a matrix is one label image, save image.ravel() instead")
    return InputError("\n".join(lines))
