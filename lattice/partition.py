"""One Partition, from four points to ten million."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NoReturn, TypeAlias

import numpy as np

from partlat.lattice import limits
from partlat.lattice.arrays import Ints, by_first_appearance, components, frozen, sums_by
from partlat.lattice.enumeration.intervals import is_noncrossing
from partlat.lattice.enumeration.kreweras import kreweras_labels
from partlat.lattice.errors import InputError, NotFoundError, plural, some, whole_number
from partlat.lattice.labels.array_protocols import plain_values
from partlat.lattice.labels.coercion import Labelling, read_as_labels, read_labelling, read_loosely
from partlat.lattice.labels.ground_set import GroundSet, scramble, sorted_if_possible
from partlat.lattice.labels.ids import Ids, positions
from partlat.lattice.labels.pairing import read_together, with_elements
from partlat.lattice.notation import element_text, format_blocks

# Notation, labels, a dict or Series of labels, blocks, a sympy Partition or a Partition.
PartitionLike: TypeAlias = Any

SPELLED_OUT = 30  # past this many elements, a partition is shown by its block sizes


class Partition:
    """A division of a finite set into non-empty blocks. It is immutable and hashable.

    ``a <= b`` means that ``a`` is finer: each of its blocks lies within one of ``b``'s.

    Parameters
    ----------
    partition : str, sequence, dict, Series or Partition
        Notation such as ``"a|bcd"``, a label for each element, a dict or Series from each
        element to its label, or a collection of blocks. A Series with the default index is a
        partition of 1 to n, as a list is. ``str`` writes notation that reads back if the elements
        are strings or integers; any others come back as strings.

    See Also
    --------
    read : The partitions in a file.

    Examples
    --------
    >>> a = Partition("a|bcd")
    >>> a.blocks
    (('a',), ('b', 'c', 'd'))
    >>> a == Partition({"d": "x", "c": "x", "b": "x", "a": "y"})
    True
    >>> a <= "abcd", a <= "ab|cd"
    (True, False)
    >>> a & "ab|cd", a | "ab|cd"
    (Partition('a|b|cd'), Partition('abcd'))
    """

    # The canonical codes number either the elements or, with a base, the base's blocks. So the
    # thousands of partitions between two large clusterings share one long label array.
    _ground: GroundSet
    _codes: Ints
    _base: Partition | None
    _names: tuple[Hashable, ...] | None

    # Keeps numpy and pandas from taking over `labels & partition`.
    __array_ufunc__ = None
    __pandas_priority__ = 5000

    def __init__(self, partition: PartitionLike) -> None:
        if not isinstance(partition, Partition):
            partition = _from_labelling(read_labelling(partition))
        self.__dict__.update(partition.__dict__)

    @classmethod
    def from_labels(
        cls, labels: Iterable[Any], elements: Iterable[Any] | None = None, *, noise: Any = None
    ) -> Partition:
        """Put elements that have equal labels in one block.

        Parameters
        ----------
        labels : sequence, array, dict or Series
            One for each element. An array of any shape is a label image, read row by row.
        elements : str or iterable, optional
            The elements, in the order of the labels, unless they are the labels' own ids: then each
            keeps its label. By default those ids, or 1 to n.
        noise : label or list of labels, optional
            The elements that have one of these become singletons.

        Returns
        -------
        Partition
            Its ``block_names`` are the labels.

        Examples
        --------
        >>> Partition.from_labels([0, 1, 1, 1], elements="abcd")
        Partition('a|bcd')
        >>> Partition.from_labels([[-1, 0], [-1, 0]], noise=-1)
        Partition('1|24|3')
        """
        labelling = read_as_labels(labels)
        if elements is not None:
            labelling = with_elements(labelling, elements)
        partition = _from_labelling(labelling.with_own_ids())
        if noise is None:
            return partition
        wanted = (
            plain_values(list(noise))
            if isinstance(noise, Iterable) and not isinstance(noise, str | bytes)
            else [noise]
        )
        if len(wanted) > 2 and all(isinstance(one, bool | np.bool_) for one in wanted):
            raise InputError(
                "noise is a label or a list of labels, not a mask. Give those points a label of "
                "their own, as in `np.where(mask, -1, labels)` with `noise=-1`"
            )
        # As in a file, -1 and "-1" name the same label.
        texts = set(map(str, wanted))
        alone = [name in wanted or str(name) in texts for name in partition.block_names]
        return with_singletons(partition, np.array(alone))

    @classmethod
    def uniform(cls, n: int | Iterable[Any], k: int) -> Partition:
        """Divide ``n`` elements, in order, into ``k`` blocks of one size.

        Parameters
        ----------
        n : int, str or iterable
            The number of elements, or the elements themselves.
        k : int
            The number of blocks, which must divide the number of elements.

        Returns
        -------
        Partition

        Examples
        --------
        >>> Partition.uniform(6, 3)
        Partition('12|34|56')
        """
        ground, k = GroundSet.read(n), whole_number("the number of blocks", k, 1)
        limits.ELEMENTS.check(len(ground))
        if len(ground) % k:
            raise InputError(f"{len(ground)} elements do not divide into {k} equal blocks")
        return from_codes(ground, np.arange(len(ground)) // (len(ground) // k))

    @property
    def elements(self) -> Sequence[Hashable]:
        """The ground set, in the order that ``labels`` follows: a tuple or a range."""
        return self._ground.elements

    @property
    def n(self) -> int:
        """The number of elements."""
        return len(self._ground)

    @property
    def labels(self) -> Ints:
        """Each element's block number, read-only. Blocks are numbered by their first elements."""
        return self._codes if self._base is None else frozen(self._codes[self._base.labels])

    @cached_property
    def sizes(self) -> Ints:
        """The number of elements in each block."""
        if self._base is None:
            return frozen(np.bincount(self._codes))
        return frozen(sums_by(self._codes, self._base.sizes, int(self._codes.max()) + 1))

    @cached_property
    def blocks(self) -> tuple[tuple[Hashable, ...], ...]:
        """The blocks, in the order of their first elements."""
        members = map(self.elements.__getitem__, np.argsort(self.labels, kind="stable").tolist())
        return tuple(tuple(itertools.islice(members, size)) for size in self.sizes.tolist())

    @property
    def block_names(self) -> tuple[Hashable, ...]:
        """The label that each block was given under, or else its number."""
        return tuple(range(len(self))) if self._names is None else self._names

    @property
    def sort_key(self) -> tuple[int, ...]:
        """A key that sorts partitions as a Lattice lists them, since ``<`` is a partial order."""
        return tuple(self.labels.tolist())

    def common_refinement(self, other: PartitionLike) -> Partition:
        """The coarsest partition finer than both, ``a & b``. Meilă calls it their join, C×C'.

        Parameters
        ----------
        other : partition
            Of the same elements, in any form.

        Returns
        -------
        Partition
            Two elements share a block when they do in both.

        Examples
        --------
        >>> Partition("abc|d").common_refinement("ab|cd")
        Partition('ab|c|d')
        """
        base, (mine, theirs) = common_codes(as_partitions(self, other))
        cells, _ = by_first_appearance(mine * (int(theirs.max()) + 1) + theirs)
        return from_codes(self._ground, cells, base)

    def common_coarsening(self, other: PartitionLike) -> Partition:
        """The finest partition coarser than both, ``a | b``.

        Parameters
        ----------
        other : partition
            Of the same elements, in any form.

        Returns
        -------
        Partition
            Two elements share a block when a chain of overlapping blocks links them.

        Examples
        --------
        >>> Partition("ab|c|d").common_coarsening("a|bc|d")
        Partition('abc|d')
        """
        base, (mine, theirs) = common_codes(as_partitions(self, other))
        width = int(theirs.max()) + 1
        _, cells = by_first_appearance(mine * width + theirs)
        parts = components(mine[cells], theirs[cells], (len(self), width))
        return from_codes(self._ground, by_first_appearance(parts[mine])[0], base)

    def splits(self) -> list[Partition]:
        """Every partition that splitting one block in two gives: those one edge below.

        Returns
        -------
        list of Partition

        Examples
        --------
        >>> Partition("abc").splits()
        [Partition('ac|b'), Partition('ab|c'), Partition('a|bc')]
        """
        if int(self.sizes.max()) > 64:
            raise limits.NEIGHBOURS.error(f"at least 2^{int(self.sizes.max()) - 2}")
        _check_neighbours(sum(2 ** (size - 1) - 1 for size in self.sizes.tolist()), self.n)
        found, labels = [], self.labels
        for block in np.flatnonzero(self.sizes > 1):
            movable = np.flatnonzero(labels == block)[1:].tolist()
            for count in range(1, len(movable) + 1):
                for moved in itertools.combinations(movable, count):
                    codes = labels.copy()
                    codes[list(moved)] = len(self)
                    found.append(from_codes(self._ground, by_first_appearance(codes)[0]))
        return found

    def merges(self) -> list[Partition]:
        """Every partition that merging two blocks gives: those one edge above.

        Returns
        -------
        list of Partition

        Examples
        --------
        >>> Partition("a|b|cd").merges()
        [Partition('ab|cd'), Partition('acd|b'), Partition('a|bcd')]
        """
        _check_neighbours(math.comb(len(self), 2), len(self))
        blocks = np.arange(len(self))
        return [
            coarsened(self, np.where(blocks == drop, keep, blocks - (blocks > drop)))
            for keep, drop in itertools.combinations(range(len(self)), 2)
        ]

    def restrict(self, elements: Iterable[Any]) -> Partition:
        """The partition that this one induces on some of its elements.

        Parameters
        ----------
        elements : str or iterable
            The elements to keep.

        Returns
        -------
        Partition
            Each block loses the other elements, and keeps its name.

        Examples
        --------
        >>> Partition("a|bcd").restrict("abc")
        Partition('a|bc')
        """
        position, wanted = self._ground.position, GroundSet.read(elements).elements
        if strangers := [element for element in wanted if element not in position]:
            raise NotFoundError(f"{self!r} has no element {some(strangers)}")
        kept = sorted(position[element] for element in wanted)
        ground = GroundSet(tuple(self.elements[i] for i in kept), self._ground.origin)
        labelling = self.__labelling__()
        return _from_labelling(replace(labelling, codes=labelling.codes[kept]).on(ground))

    def disjoint_union(self, other: PartitionLike) -> Partition:
        """The partition that has the blocks of both, which must share no element.

        Parameters
        ----------
        other : partition
            Of other elements, in any form.

        Returns
        -------
        Partition

        Examples
        --------
        >>> Partition("a|b").disjoint_union("cd")
        Partition('a|b|cd')
        """
        second = Partition(other)
        if shared := [element for element in second.elements if element in self._ground.position]:
            raise InputError(f"both partitions have {some(shared)}; rename the elements of one")
        listed = self._ground.origin == second._ground.origin == "list"
        ground = GroundSet((*self.elements, *second.elements), "list" if listed else "ids")
        return from_codes(ground, np.concatenate([self.labels, second.labels + len(self)]))

    def kreweras(self) -> Partition:
        """The Kreweras complement of a non-crossing partition.

        Put the elements round a circle in order, each followed by a copy of itself. The
        complement is the coarsest partition of the copies that crosses no block of this one.
        The order is the sorted one, unless you listed the elements, for a Lattice or beside labels.

        Returns
        -------
        Partition
            It has n + 1 − k blocks if this one has k.

        Examples
        --------
        >>> Partition("ab|c|d").kreweras()
        Partition('a|bcd')
        """
        circle = self
        if self._ground.origin in ("ids", "several orders", "blocks"):
            # Elements that cannot be compared stay in the order of their text.
            ordered = sorted_if_possible(sorted(self.elements, key=repr))
            circle = partition_of(GroundSet(ordered), self)
        if not is_noncrossing(circle.labels):
            raise InputError(
                f"blocks of {short(self)} cross, so it has no Kreweras complement; "
                "take a member of `Lattice(...).noncrossing()`"
            )
        return from_codes(circle._ground, kreweras_labels(circle.labels))

    def to_sympy(self) -> Any:
        """The same blocks as a ``sympy.combinatorics.Partition``. Strings become Symbols.

        Returns
        -------
        sympy.combinatorics.Partition

        Examples
        --------
        >>> Partition("a|bc").to_sympy()
        Partition({a}, {b, c})
        """
        import sympy
        import sympy.combinatorics

        # sympy would evaluate a bare string as an expression.
        def atom(element: Hashable) -> Any:
            return sympy.Integer(element) if type(element) is int else sympy.Symbol(str(element))

        return sympy.combinatorics.Partition(*[list(map(atom, block)) for block in self.blocks])

    def __len__(self) -> int:
        return len(self.sizes)

    def __and__(self, other: PartitionLike) -> Partition:
        return self.common_refinement(other)

    def __or__(self, other: PartitionLike) -> Partition:
        return self.common_coarsening(other)

    __rand__ = __and__
    __ror__ = __or__

    def __le__(self, other: PartitionLike) -> bool:
        return _refines(*common_codes(as_partitions(self, other))[1])

    def __ge__(self, other: PartitionLike) -> bool:
        return _refines(*reversed(common_codes(as_partitions(self, other))[1]))

    def __lt__(self, other: PartitionLike) -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: PartitionLike) -> bool:
        return self >= other and not self <= other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Partition):
            return NotImplemented
        if not self._ground.same_order(other._ground):
            if not self._ground.same_elements(other._ground):
                return False
            other = as_partitions(self, other)[1]
        mine, theirs = common_codes((self, other))[1]
        return mine.tobytes() == theirs.tobytes()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        # Sums ignore the order of elements and of blocks, as equality does.
        return int(scramble(self._block_digests).sum()) >> 3

    @cached_property
    def _block_digests(self) -> Ints:
        digests = self._ground.digests if self._base is None else self._base._block_digests
        return sums_by(self._codes, digests, len(self))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Partition is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return from_codes, (self._ground, self._codes, self._base, self._names)

    def __str__(self) -> str:
        return format_blocks(self.blocks)

    def __repr__(self) -> str:
        if self.n <= SPELLED_OUT:
            return f"Partition({str(self)!r})"
        return f"<Partition of {self.n:,} elements in {plural(len(self), 'block')}: {short(self)}>"

    def __labelling__(self) -> Labelling:
        """How ``labels.coercion``, which cannot import this module, reads a Partition."""
        return Labelling(self.labels, Ids(self.n, self._ground), self._names, self._names is None)


def short(partition: Partition) -> str:
    """A partition in a few characters: its notation or, when that is long, its block sizes.

    >>> short(Partition("a|bc")), short(Partition.uniform(1000, 2))
    ('a|bc', '[500 + 500]')
    """
    if partition.n <= SPELLED_OUT:
        return str(partition)
    sizes = [f"{size:,}" for size in partition.sizes[:9].tolist()]
    if len(sizes) > 8:
        sizes[5:] = [f"{len(partition) - 5:,} more blocks"]
    return f"[{' + '.join(sizes)}]"


def format_block(partition: Partition, block: int) -> str:
    """One block of a small partition, written as the whole partition's notation would write it."""
    words = [element_text(element) for element in partition.blocks[block]]
    compact = all(len(element_text(element)) == 1 for element in partition.elements)
    return ("" if compact else ",").join(words)


def from_codes(
    ground: GroundSet,
    codes: Ints,
    base: Partition | None = None,
    names: tuple[Hashable, ...] | None = None,
) -> Partition:
    """Wrap codes that are canonical already, without checking them."""
    partition = object.__new__(Partition)
    codes = frozen(codes.astype(np.int64, copy=False))
    partition.__dict__.update(_ground=ground, _codes=codes, _base=base, _names=names)
    return partition


def with_singletons(partition: Partition, blocks: Any) -> Partition:
    """Break up the blocks that a mask marks. Each singleton is named as in ``-1 (element)``."""
    if not blocks.any():
        return partition
    given, old = partition.labels, partition.block_names
    fresh = len(old) + np.arange(partition.n)
    codes, starts = by_first_appearance(np.where(blocks[given], fresh, given))
    names = tuple(
        f"{old[block]} ({partition.elements[at]})" if blocks[block] else old[block]
        for at, block in zip(starts.tolist(), given[starts].tolist(), strict=True)
    )
    return from_codes(partition._ground, codes, None, names)


def coarsened(atoms: Partition, codes: Ints) -> Partition:
    """The partition that groups the blocks of ``atoms`` by canonical ``codes``."""
    if len(codes) == atoms.n:
        return from_codes(atoms._ground, codes)
    if atoms._base is not None:
        return from_codes(atoms._ground, codes[atoms._codes], atoms._base)
    return from_codes(atoms._ground, codes, atoms)


def block_of_each(atoms: Partition, coarser: Partition) -> Ints:
    """For each block of ``atoms``, the block of a coarser partition that holds it."""
    _, (fine, coarse) = common_codes((atoms, coarser))
    owner = np.empty(len(atoms), dtype=np.int64)
    owner[fine] = coarse
    return owner


def common_codes(partitions: Sequence[Partition]) -> tuple[Partition | None, list[Ints]]:
    """Codes of aligned partitions over the blocks of a base that all share, or over elements."""
    base = next((p._base for p in partitions if p._base is not None), None)
    if base is not None and all(p._base is base or p is base for p in partitions):
        return base, [np.arange(len(base)) if p is base else p._codes for p in partitions]
    return None, [p.labels for p in partitions]


def as_partitions(*givens: PartitionLike) -> list[Partition]:
    """Turn whatever users pass into Partitions that list the same elements in the same order.

    >>> as_partitions("a|bc", [0, 0, 1], {"c": 0, "b": 1, "a": 0})
    [Partition('a|bc'), Partition('ab|c'), Partition('ac|b')]
    """
    first = givens[0]

    def ready(given: Any) -> bool:
        return isinstance(given, Partition) and given._ground.same_order(first._ground)

    if isinstance(first, Partition) and all(map(ready, givens)):
        return list(givens)
    read = read_together(givens)
    ground = read[0].ids.elements()
    is_settled = ground.origin != "several orders"
    return [
        given
        if isinstance(given, Partition) and is_settled and given._ground.same_order(ground)
        else _from_labelling(labelling.on(ground))
        for given, labelling in zip(givens, read, strict=True)
    ]


def partition_of(ground: GroundSet, given: PartitionLike) -> Partition:
    """A partition in any form, as one of some points. They are paired as weights are.

    >>> partition_of(GroundSet.read(3), {0: "x", 1: "y", 2: "x"})
    Partition('13|2')
    """
    if not ground.is_numbered:
        return as_partitions(from_codes(ground, np.arange(len(ground))), given)[1]
    read = read_loosely(given)
    codes = read.codes[positions(read.ids, ground, "labels")]
    return _from_labelling(replace(read, codes=codes).on(ground))


def _from_labelling(labelling: Labelling) -> Partition:
    given = codes = labelling.codes
    if int(codes.min()) < 0:
        codes = np.unique(codes, return_inverse=True)[1]
    codes, starts = by_first_appearance(codes)
    names = None if labelling.from_blocks else tuple(given[starts].tolist())
    if names is not None and labelling.names is not None:
        names = tuple(map(labelling.names.__getitem__, names))
    return from_codes(labelling.ids.elements(), codes, None, names)


def _check_neighbours(count: int, codes_in_each: int) -> None:
    limits.NEIGHBOURS.check(count)
    limits.ARRAY_ENTRIES.check(count * codes_in_each)


def _refines(fine: Ints, coarse: Ints) -> bool:
    owner = np.empty(len(fine), dtype=np.int64)
    owner[fine] = coarse
    return bool((owner[fine] == coarse).all())


def ground_of(partition: Partition) -> GroundSet:
    """The ordered ground set."""
    return partition._ground


def has_block_names(partition: Partition) -> bool:
    """Whether the blocks came with labels of their own."""
    return partition._names is not None
