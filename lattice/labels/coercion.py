"""The one door for input: whatever users pass for a partition becomes integer codes here."""

import numbers
import os
import re
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, brief
from partlat.lattice.labels.array_protocols import (
    as_array,
    frame_columns,
    is_instance,
    is_sparse,
    plain_values,
)
from partlat.lattice.labels.ground_set import GroundSet, plain, sorted_if_possible
from partlat.lattice.labels.ids import Ids
from partlat.lattice.labels.matrices import has_repeats, marks_members, one_clustering
from partlat.lattice.notation import parse_blocks

_ACCEPTED = "give text such as 'ab|cd', a sequence of labels, a dict of labels or a list of blocks"

_FILE = re.compile(
    r'[^|{},"]*\w\.(csv|tsv|txt|xlsx|npy|clu|gz|json|arff|parquet|h5ad|clstr)', re.IGNORECASE
)


@dataclass(frozen=True)
class Labelling:
    """Checked labels, not yet in canonical order.

    ``codes`` are any integers. ``names[code]`` is the user's label, or the code itself when there
    are no names.
    """

    codes: Ints
    ids: Ids
    names: Sequence[Hashable] | None = None
    from_blocks: bool = False

    @property
    def ground(self) -> GroundSet | None:
        """None for labels that are matched by position."""
        return self.ids.ground

    def on(self, ground: GroundSet) -> "Labelling":
        """The same labels, in the same order, of these elements."""
        return Labelling(self.codes, Ids(len(ground), ground), self.names, self.from_blocks)

    def with_own_ids(self) -> "Labelling":
        """Itself, provided that no id is repeated."""
        return self.on(GroundSet.read(self.ids.index)) if self.ids.repeat else self


def _coded(codes: Ints, names: Sequence[Hashable] | None = None) -> Labelling:
    return Labelling(codes, Ids(len(codes)), names)


def read_labelling(given: Any) -> Labelling:
    """Read one argument as notation, labels with or without ids, or blocks."""
    return read_loosely(given).with_own_ids()


def read_loosely(given: Any) -> Labelling:
    """The same, but a Series may repeat its ids."""
    if hasattr(given, "__labelling__"):
        return given.__labelling__()  # type: ignore[no-any-return]
    if isinstance(given, os.PathLike) or (isinstance(given, str) and _FILE.fullmatch(given)):
        raise InputError(
            f"{brief(str(given))} looks like a file: get its clusterings with `partlat.read`, "
            "or give it to the command `partlat compare`"
        )
    if isinstance(given, str):
        return _read_blocks(parse_blocks(given))
    if isinstance(given, Mapping):
        if hasattr(first := next(iter(given.values()), None), "__labelling__"):
            raise InputError(
                f"this dict holds whole partitions, such as {first!r}; "
                f"pick one by its name, as in [{brief(next(iter(given)))}]"
            )
        return _unless_blocks(read_as_labels(given))
    if (columns := frame_columns(given)) is not None:
        if len(columns) != 1:
            raise InputError(f"the DataFrame has {len(columns)} columns; pass one of them")
        given = columns[0][1]
    if is_instance(given, "pandas", "Series"):
        return _unless_blocks(_read_series(given))
    if is_instance(given, "igraph", "Clustering"):
        return _read_igraph(given)
    if is_instance(given, "networkx", "Graph"):
        raise InputError(
            "a graph is no partition: pass its communities, or the labels that its nodes hold, as "
            "in `nx.get_node_attributes(G, name)`"
        )
    if is_instance(given, "sympy.combinatorics", "Partition"):
        return _read_blocks([[_from_sympy(e) for e in block] for block in given.args])
    given, spelled = as_array(given), "x.toarray()" if is_sparse(given) else "np.array(x)"
    if not _is_collection(given) or getattr(given, "ndim", 1) == 0:
        raise InputError(f"cannot read {brief(given)} as a partition: {_ACCEPTED}")
    return _read_array(given, spelled) if isinstance(given, np.ndarray) else _read_items(given)


def _unless_blocks(labelling: Labelling) -> Labelling:
    """Labels that are all different collections may be blocks."""
    names = labelling.names or ()
    if len(names) == len(labelling.codes) and all(isinstance(n, tuple | frozenset) for n in names):
        raise InputError(
            f"values such as {brief(names[0])} may be blocks or labels. For blocks, pass a list of "
            "the values, as in `list(d.values())`; for labels, `Partition.from_labels(d)`"
        )
    return labelling


def _read_array(array: Any, spelled: str) -> Labelling:
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim == 1 and array.dtype != object:
        return read_labels(array)
    if array.ndim == 2 and np.ma.is_masked(array):
        raise InputError("this matrix has masked cells; for blocks, pass a list of their elements")
    if array.ndim > 2 or (array.ndim == 2 and array.dtype != object and has_repeats(array)):
        raise _not_blocks(array, spelled)
    return _read_items(array.tolist())


def _not_blocks(array: Any, spelled: str = "np.array(x)") -> InputError:
    """Say what a matrix looks like, and which function takes it."""
    if marks_members(array):
        return InputError(
            f"this {one_clustering(array, spelled)}. If it is a label image, pass "
            f"`Partition.from_labels({spelled})`"
        )
    start = f"this array of shape {array.shape} is not blocks, since a value appears twice"
    if array.shape[1:] == (4,) and array.dtype.kind == "f" and array[-1, 3] == len(array) + 1:
        return InputError(
            f"{start}. It looks like a linkage: take a cut, with `Chain.from_linkage(Z).cut(k)`"
        )
    if array.ndim > 2:
        start = f"this array of shape {array.shape} has too many axes to be blocks"
    return InputError(
        f"{start}. If it is a label image, pass `Partition.from_labels(image)`. If it is a matrix "
        "of draws, pass one row, or give it whole to `pairwise` or `consensus`"
    )


def _read_items(given: Iterable[Any]) -> Labelling:
    items = list(given)
    if items and type(items[0]) not in (int, str):
        items = plain_values(items)
    nested = {issubclass(kind, Iterable) and not _is_text(kind) for kind in set(map(type, items))}
    if nested == {True}:
        return _read_blocks(items)
    if True in nested:
        raise InputError(
            f"{brief(items)} mixes labels and blocks: give one label for each element, "
            "or put every element in a block"
        )
    if isinstance(given, Set) and items:
        raise InputError("a set has no order, so it cannot hold labels; give a list, or blocks")
    return read_labels(items)


def read_as_labels(given: Any) -> Labelling:
    """Read what is known to be labels: a tuple is one, and an array of any shape is flattened."""
    if isinstance(given, Mapping):
        return replace(read_labels(list(given.values())), ids=Ids.of(given))
    if is_instance(given, "pandas", "Series"):
        return _read_series(given)
    has_own_reader = frame_columns(given) is not None or is_instance(given, "igraph", "Clustering")
    labels = None if has_own_reader or isinstance(given, set | frozenset) else as_array(given)
    if not isinstance(labels, Iterable) or getattr(labels, "ndim", 1) == 0:
        return read_loosely(given)
    if not isinstance(labels, np.ndarray):
        labels = plain_values(list(labels))
        while labels and all(
            isinstance(row, list) and len(row) == len(labels[0]) for row in labels
        ):
            labels = [label for row in labels for label in row]
        return read_labels(labels)
    return read_labels(np.ravel(labels))


def read_labels(labels: Any) -> Labelling:
    """Check a flat sequence of labels, and code them as integers."""
    if not len(labels):
        raise InputError("a partition needs at least one element, and there are no labels")
    if not isinstance(labels, np.ndarray):
        return _read_objects(labels)
    if labels.ndim != 1:
        raise InputError(f"labels must be flat, but these have shape {labels.shape}")
    if np.ma.is_masked(labels):
        raise _missing(int(np.argmax(np.ma.getmaskarray(labels))), "masked")
    labels = np.asarray(labels)
    kind = labels.dtype.kind
    if kind == "b":
        return _coded(labels.astype(np.uint8), (False, True))
    if kind == "i" or (kind == "u" and labels.dtype.itemsize < 8):
        return _coded(labels)
    if kind in "uf" and float(labels.min()) > -(2.0**62) and float(labels.max()) < 2.0**62:
        whole = labels.astype(np.int64)
        if kind == "u" or np.array_equal(whole, labels):
            return _coded(whole)
    return _read_objects(labels.tolist())


def _read_objects(labels: Sequence[Any]) -> Labelling:
    try:
        code = dict.fromkeys(labels, 0)
    except TypeError:
        raise InputError(
            "a label must be a single value, such as a number or a string; "
            "for blocks, pass a list of them (of a dict, its values)"
        ) from None
    if plain_values(names := list(code)) is not names:
        return _read_objects(plain_values(list(labels)))
    for i, name in enumerate(code):
        code[name] = i
        if type(name) not in (str, int):
            _check_label(name, labels)
    codes = np.fromiter(map(code.__getitem__, labels), np.int64, len(labels))
    return _coded(codes, tuple(map(plain, code)))


def _check_label(name: Any, labels: Sequence[Any]) -> None:
    def position() -> int:
        return next(i for i, label in enumerate(labels) if label is name)

    if name is None or _is_pandas_na(name) or name != name:
        raise _missing(position(), repr(plain(name)))
    if isinstance(name, numbers.Real) and (abs(name) == np.inf or name % 1):
        raise InputError(
            f"label {name} at position {position()} is not a whole number: these look like "
            "measurements, not clusters. If they are labels, pass them as strings"
        )


def _missing(position: int, shown: str) -> InputError:
    return InputError(
        f"the label at position {position} is missing ({shown}); "
        "drop that element, or give it a label of its own"
    )


def _read_series(series: Any) -> Labelling:
    first = series.iloc[0] if len(series) else None
    if _is_collection(first) and not isinstance(first, tuple | frozenset):  # as `groupby` gives
        return _read_blocks(series.tolist())
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        labelling = read_labels(series.to_numpy())
    else:
        labelling = _factorize(series)
    return replace(labelling, ids=Ids.of(series))


def _factorize(series: Any) -> Labelling:
    codes, names = series.factorize()
    if len(codes) and codes.min() < 0:
        position = int(codes.argmin())
        raise _missing(position, repr(plain(series.iloc[position])))
    if not len(codes) or any(
        isinstance(n, float) or hasattr(n, "__array__") for n in names.tolist()
    ):
        return read_labels(series.tolist())
    return _coded(codes, tuple(names.tolist()))


def _read_blocks(given: Iterable[Any]) -> Labelling:
    if not all(map(_is_collection, given)):
        raise InputError(f"cannot read {brief(given)}: it mixes labels and blocks")
    blocks = [plain_values(list(block)) for block in given]
    if not all(blocks):
        raise InputError(f"block {blocks.index([])} is empty; every block needs an element")
    members = [element for block in blocks for element in block]
    try:
        listed = GroundSet.read(members)
    except InputError:
        even = len(set(map(len, blocks))) == 1 and len(members) > 8
        if even and all(isinstance(one, numbers.Real) for one in members):
            raise _not_blocks(np.array(blocks)) from None
        raise
    ground = GroundSet(sorted_if_possible(listed.elements), "blocks")
    codes = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    return Labelling(codes[ground.positions_in(listed)], Ids(len(ground), ground), from_blocks=True)


def _read_igraph(clustering: Any) -> Labelling:
    """Vertices go by their names where they have some, since two graphs may order them apart."""
    labelling = read_labels(clustering.membership)
    size, graph = len(labelling.codes), getattr(clustering, "graph", None)
    ground = GroundSet(tuple(range(size)), "blocks")
    for key in ("_nx_name", "name"):  # the first is what `Graph.from_networkx` sets
        if graph is not None and key in graph.vs.attributes() and len(set(graph.vs[key])) == size:
            ground = GroundSet(tuple(graph.vs[key]), "ids")
    return Labelling(labelling.codes, Ids(size, ground), from_blocks=True)


def _from_sympy(element: Any) -> Hashable:
    if element.is_Integer:
        return int(element)
    return str(element) if element.is_Symbol else element


def _is_text(kind: type) -> bool:
    return issubclass(kind, str | bytes | bytearray)


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not _is_text(type(value))


def _is_pandas_na(value: object) -> bool:
    return "pandas" in sys.modules and value is sys.modules["pandas"].NA
