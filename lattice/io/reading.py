"""Read users' clusterings from files.

Bytes become text (``file``), and a format's reader lays that out in columns (``formats``). Files
settle one another's doubts (``opening``), get their ids (``keys``) and are lined up (``matching``).
The chosen columns become Partitions (``partitions``).
"""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import IO, Any, TypeAlias, TypeVar

from partlat.lattice.errors import InputError, brief, one_of, some, unknown
from partlat.lattice.io.matching import MATCHES, matched
from partlat.lattice.io.opening import open_all
from partlat.lattice.io.options import FileOptions, for_each_file, report, say
from partlat.lattice.io.partitions import POLICIES, to_partitions, weights_in
from partlat.lattice.io.saving import PathLike
from partlat.lattice.io.selection import Selection, description
from partlat.lattice.io.source import FileSource, unique_names
from partlat.lattice.partition import Partition

_Value = TypeVar("_Value")
# A setting for all the files, or a list with one for each. None leaves it to the file.
Each: TypeAlias = _Value | Sequence[_Value | None] | None
Readable: TypeAlias = PathLike | IO[Any]


class Clusterings(dict[str, Partition]):
    """What ``read`` returns: a dict from each clustering's name to its Partition.

    Attributes
    ----------
    notes : tuple of str
        What was read, skipped and assumed, as the commands print it.
    weights : dict or None
        Each element's weight, for ``weighted``, if a column of weights was named.

    Examples
    --------
    >>> import io
    >>> found = read(io.StringIO("id,k,mass\\na,0,2\\nb,0,0.5\\n"), weights="mass")
    >>> found, found.weights
    ({'k': Partition('ab')}, {'a': 2, 'b': Fraction(1, 2)})
    """

    notes: tuple[str, ...] = ()
    weights: dict[Hashable, int | Fraction] | None = None


def read(
    path: Readable | Iterable[Readable],
    format: Each[str] = None,
    columns: str | int | Iterable[str | int] | Selection | None = None,
    id: Each[str | int | bool | tuple[str | int, ...]] = None,
    header: Each[bool] = None,
    noise: str | int | Iterable[str | int] | None = None,
    missing: str = "error",
    *,
    sheet: Each[str | int] = None,
    separator: Each[str] = None,
    encoding: Each[str] = None,
    skip: Each[int] = None,
    comments: bool | None = None,
    totals: Each[bool] = None,
    shared: bool = False,
    match: str | None = None,
    shift: Each[int] = None,
    strip: Each[str] = None,
    weights: str | int | None = None,
) -> Clusterings:
    """The clusterings in one file or several, by name, as partitions of the same elements.

    Labels are text. An option left at None is decided from the file. Where a file can be read two
    ways, an InputError names the option for each. With several files,
    ``format``, ``id``, ``header``, ``sheet``, ``separator``, ``encoding``, ``skip``, ``totals``,
    ``shift`` and ``strip`` may each be a list: of a value for each file, or of two, for the first
    file and for all the others.

    Parameters
    ----------
    path : path, open file, or a list of them
        Several files are matched by id where they have ids, and else by position.
    format : str, optional
        "table", "rows", "blocks", "counts", "labels", "pajek", "npy", "mcl", "cdhit", "uc",
        "infomap", "orthogroups", "arff", "json", "parquet", "arrow" or "h5ad".
    columns : str, int or a list of them, optional
        The clusterings to read: by name, by number from 1, or by a pattern such as "res.*".
    id : str, int, tuple or bool, optional
        The column of ids, a tuple of columns that are the ids together, or False for none. In
        "rows", "blocks" and "counts", it is the column that names the rows.
    header : bool, optional
        Whether there is a header. In "blocks", whether the first line is a title.
    noise : str, int or a list of them, optional
        Labels whose points become singletons.
    missing : {"error", "drop", "singletons"}
        What to do with an element whose label is blank or NA.
    sheet : str or int, optional
        The sheet of a workbook, by name or by number from 1; or "all", for the rows of all the
        sheets that share the first one's header. To compare two sheets, name the file twice.
    separator : str, optional
        A character, or "tab", "space" or "none".
    encoding : str, optional
        Such as "cp1251" or "gbk".
    skip : int, optional
        How many rows stand above the table.
    comments : bool, optional
        Whether rows that begin with ``#`` or ``%`` are comments.
    totals : bool, optional
        Whether the table ends with totals or a note.
    shared : bool
        Keep only the ids that all the files have.
    match : {"id", "position"}, optional
        How to pair the rows of several files.
    shift : int, optional
        Added to the ids that are whole numbers.
    strip : str, optional
        Taken off the start or the end of ids. With a last ``*``, so is all that follows it.
    weights : str or int, optional
        The column that holds the elements' weights, in the first file that has it.

    Returns
    -------
    Clusterings
        A dict in the order of the files and their columns, with ``notes`` and ``weights``. Where
        two files share a clustering's name, its keys are "file:name".

    Notes
    -----
    Text is UTF-8, or UTF-16 or UTF-32 after a byte-order mark, and else Windows-1252. In text,
    ``1.1`` and ``1.10`` differ; outer spaces, no-break spaces, full-width digits and the way that
    accents are stored do not count. A blank, ``NA``, ``N/A``, ``n/a``, ``NaN``, ``nan``, ``<NA>``
    or a spreadsheet's error is missing. So are ``NULL``, ``None`` and ``?`` among numbers, though
    among words they are labels. Typed formats keep their own labels and missing values. Ids that
    are plain integers become integers, and ``007`` stays text.

    A file without ids has the elements 1 to n. Dropping a missing label drops its element from
    every clustering. A pattern skips only ids, empty columns and fractions.

    ``# note`` is a comment, and ``#ff0000`` among its like is data. A title must end within 30
    rows. Columns headed Remarks, Notes or Comments are skipped. In "rows", beside headings such as
    ``z[1]``, so are fractions and columns such as ``chain``. In "counts", a blank or a dash is 0,
    and totals are checked against the cells. In a workbook, a cell that is merged down several rows
    labels each, and a formula with no stored value is an error. A ``.npy`` is never unpickled.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "clusters.csv")
    ...     _ = path.write_text("id,truth,kmeans\\na,x,0\\nb,x,1\\nc,y,1\\n")
    ...     read(path)
    {'truth': Partition('ab|c'), 'kmeans': Partition('a|bc')}
    """
    paths = _paths(path)
    one_of(f"value for {say('missing')}", missing, POLICIES)
    one_of(f"value for {say('match')}", "id" if match is None else match, MATCHES)
    if not isinstance(columns, Selection):
        columns = Selection(None if columns is None else _texts(columns))
    given = {"format": format, "id": id, "header": header, "sheet": sheet, "totals": totals}
    given |= {"separator": separator, "encoding": encoding, "skip": skip, "comments": comments}
    given |= {"shift": shift, "strip": strip}
    each = {name: for_each_file(name, value, len(paths)) for name, value in given.items()}
    each["named"] = [columns.named(at, len(paths)) + _texts(weights) for at in range(len(paths))]
    each["noise"] = [_texts(noise)] * len(paths)
    settings = [FileOptions(**{name: each[name][at] for name in each}) for at in range(len(paths))]

    sources = open_all(paths, settings, missing)
    if weights is not None:
        sources = _with_weights_skipped(sources, str(weights))
    notes: list[str] = []
    for source in sources:
        report(notes, *description(source))
    picked = columns.pick(sources)
    return _clusterings(matched(sources, match, shared, notes), picked, missing, notes)


def _clusterings(
    sources: list[FileSource], picked: list[list[str]], missing: str, notes: list[str]
) -> Clusterings:
    """The picked columns of files that are lined up, with the weights of the first that has any."""
    chosen = [
        (source, name) for source, names in zip(sources, picked, strict=True) for name in names
    ]
    partitions, kept = to_partitions(chosen, missing, notes)
    times = Counter(name for _, name in chosen)
    keys = [f"{source.file}:{name}" if times[name] > 1 else name for source, name in chosen]
    found = Clusterings(zip(unique_names(keys), partitions, strict=True))
    found.notes = tuple(notes)
    for source in sources:
        if names := source.skipped_as("weights"):
            weights = weights_in(source, names[0], kept)
            found.weights = dict(zip(partitions[0].elements, weights, strict=True))
            break
    return found


def _with_weights_skipped(sources: list[FileSource], wanted: str) -> list[FileSource]:
    if not any(source.called(wanted) for source in sources):
        known = [name for source in sources for name in source.columns]
        raise unknown("column of weights", wanted, known, f"The columns are {some(known, 20)}")
    return [source.skipping(source.called(wanted)[:1], "weights") for source in sources]


def _paths(given: Any) -> list[Readable]:
    def is_readable(one: object) -> bool:
        return isinstance(one, str | os.PathLike) or hasattr(one, "read")

    paths = list(given) if isinstance(given, Iterable) and not is_readable(given) else [given]
    if not paths or not all(map(is_readable, paths)):
        raise InputError(f"path must name a file, or list some, and {brief(given)} does not")
    return paths


def _texts(given: Any) -> tuple[str, ...]:
    if given is None:
        return ()
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(str(one).strip() for one in (given if is_several else [given]))
