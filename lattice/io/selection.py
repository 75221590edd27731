"""Which of the clusterings in some files are wanted."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from partlat.lattice.arrays import group_by
from partlat.lattice.errors import InputError, brief, some
from partlat.lattice.io.options import say
from partlat.lattice.io.source import FileSource


@dataclass
class Selection:
    """Names, numbers and patterns; or None for all. The commands add rules of their own."""

    columns: Sequence[str] | None

    def named(self, place: int, count: int) -> tuple[str, ...]:
        """What is asked for in one of ``count`` files."""
        return tuple(part for one in self.columns or () for part in (one, *one.split(",")))

    def pick(self, sources: Sequence[FileSource]) -> list[list[str]]:
        """The clusterings to read from each file."""
        picked = self.offered(sources)
        for source, names in zip(sources, picked, strict=True):
            if not names:
                raise too_few(source)
        return picked

    def offered(self, sources: Sequence[FileSource]) -> list[list[str]]:
        """A name need not be in every file, and a file that has none of them keeps its own."""
        if not self.columns:
            return [source.names if self.columns is None else [] for source in sources]

        def is_found(name: str) -> bool:
            return any(source.find(name) for source in sources)

        wanted = []
        for one in self.columns:
            wanted += [one] if is_found(one) else one.split(",")
        for one in wanted:
            if not is_found(one):
                raise sources[-1].no_column(one)
        return [source.choose(filter(source.find, wanted)) or source.names for source in sources]


def too_few(source: FileSource, names: Sequence[str] = (), needed: str = "") -> InputError:
    """The error for a file with one clustering or none, and the settings that might find more."""
    spare = [name for name, why in source.skipped.items() if why not in ("empty", "weights")]
    if names:
        message = f"has only one clustering, {some(names)}, and {needed}. Give a second file"
        if spare:
            both = tuple(name for name in source.columns if name in (names[0], spare[-1]))
            message += f", or pass {say('columns', both)} if {brief(spare[-1])} is a clustering"
    elif spare and not source.names:
        cause = _skipped_text(source, []) or f"the values of {brief(spare[-1])} all differ"
        message = (
            f"has no clustering: {cause}. Pass {say('columns', spare[-1])} if that is one; else "
            f"set {say('separator')} if its lines were not split, or {say('format')} if it holds "
            "blocks or counts"
        )
    else:
        message = "has no clustering chosen" if source.names else "has no clustering"
    return InputError(f"{source.file} {message}")


def description(source: FileSource) -> list[str]:
    """The lines that say how a file was read."""
    chosen = {name for one in source.options.named for name in source.find(one)}
    details = [*source.notes, _skipped_text(source, chosen)]
    return [f"{source.file}: {source.facts}", *(f"  {line}" for line in details if line)]


def _skipped_text(source: FileSource, chosen: Container[str]) -> str:
    """The columns that were passed over, and why."""
    reasons = group_by((why, name) for name, why in source.skipped.items() if name not in chosen)
    reasons.pop("ids", None)
    listed = ", and ".join(f"{some(names)} ({why})" for why, names in reasons.items())
    return listed and f"skipped {listed}"
