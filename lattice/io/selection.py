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
                raise no_clustering(source)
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


def no_clustering(source: FileSource) -> InputError:
    """The error for a file whose columns were all skipped, or none of which was chosen."""
    spare = [name for name, why in source.skipped.items() if why not in ("empty", "weights")]
    if source.names or not spare:
        return InputError(f"{source.file} has no clustering{' chosen' if source.names else ''}")
    found = _skipped_text(source, []) or f"the values of {brief(spare[-1])} all differ"
    return InputError(
        f"{source.file} has no clustering: {found}. Pass {say('columns', spare[-1])} if that is "
        f"one; else set {say('separator')} if its lines were not split, or {say('format')} if it "
        "holds blocks or counts"
    )


def description(source: FileSource, wanted: Sequence[str]) -> list[str]:
    """The lines that say how a file was read."""
    chosen = {name for one in wanted for name in source.find(one)}
    details = [*source.notes, _skipped_text(source, chosen)]
    return [f"{source.file}: {source.facts}", *(f"  {line}" for line in details if line)]


def _skipped_text(source: FileSource, chosen: Container[str]) -> str:
    """The columns that were passed over, and why."""
    reasons = group_by((why, name) for name, why in source.skipped.items() if name not in chosen)
    reasons.pop("ids", None)
    listed = ", and ".join(f"{some(names)} ({why})" for why, names in reasons.items())
    return listed and f"skipped {listed}"
