"""The ordered ground set that a partition divides."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np

from partlat.lattice.arrays import Ints
from partlat.lattice.errors import InputError, brief, some, whole_number
from partlat.lattice.labels.array_protocols import plain_values
from partlat.lattice.notation import parse_blocks

_MASK = (1 << 64) - 1
Origin = Literal["list", "ids", "several orders", "blocks", "default index"]


class GroundSet:
    """Distinct elements in a fixed order. A ``range`` stays one, however long.

    ``origin`` says where the order came from: a list of elements, the ids of a dict or a Series,
    one of several orders that the arguments had, blocks (which we sort), or a Series with the
    default index, whose elements are 1 to n.
    """

    def __init__(self, elements: Sequence[Hashable], origin: Origin = "list") -> None:
        if not len(elements):
            raise InputError("a partition needs at least one element, and none was given")
        self.elements, self.origin = elements, origin

    @classmethod
    def read(cls, given: Any, *, sort_text: bool = False) -> "GroundSet":
        """Make a ground set of a size (1 to n), of text, or of any iterable of elements."""
        if isinstance(given, GroundSet):
            return given
        if isinstance(given, range):
            return cls(given)
        if isinstance(given, str):
            listed = [element for block in parse_blocks(given) for element in block]
            return cls(sorted_if_possible(listed) if sort_text else tuple(listed))
        if not isinstance(given, Iterable):
            size = whole_number("the number of elements", given, 1)
            if size >= 1 << 62:
                raise InputError(f"{brief(size)} elements cannot be numbered; take fewer")
            return cls(range(1, size + 1))
        listed = given.tolist() if hasattr(given, "tolist") else list(map(plain, given))
        elements = tuple(plain_values(listed))
        try:
            distinct = len(set(elements))
        except TypeError:
            raise InputError("elements must be hashable, as strings and integers are") from None
        if distinct < len(elements):
            repeats = [element for element, count in Counter(elements).items() if count > 1]
            raise InputError(f"element {some(repeats)} appears twice; each belongs to one block")
        return cls(sorted_if_possible(elements) if isinstance(given, set | frozenset) else elements)

    @classmethod
    def in_order(cls, given: Any) -> "GroundSet":
        """The same, for elements that are to name some points by position."""
        if isinstance(given, set | frozenset):
            raise InputError(
                "a set of elements has no order, so it cannot name the points; "
                "give a list, in the points' order"
            )
        return cls.read(given)

    def __len__(self) -> int:
        return len(self.elements)

    def __reduce__(self) -> tuple[Any, ...]:
        return GroundSet, (self.elements, self.origin)

    @property
    def is_numbered(self) -> bool:
        """Whether the elements were given no names, and so are 1 to n."""
        return self.elements == range(1, len(self) + 1)

    @cached_property
    def position(self) -> dict[Hashable, int]:
        """Where each element stands."""
        return dict(zip(self.elements, range(len(self)), strict=True))

    @cached_property
    def digests(self) -> Ints:
        """A 64-bit digest of each element, the same in every process."""
        run = self.elements
        if isinstance(run, range) and max(abs(run[0]), abs(run[-1])) < 1 << 60:
            raw = run.start + run.step * np.arange(len(self))
            raw[raw == -1] = -2  # as hash() does
            return scramble(raw.view(np.uint64))
        return scramble(np.fromiter(map(_digest, self.elements), np.uint64, len(self)))

    def same_order(self, other: "GroundSet") -> bool:
        """Whether the two list the same elements in the same order."""
        mine, theirs = self.elements, other.elements
        if mine is theirs or type(mine) is type(theirs):
            return mine is theirs or mine == theirs
        return len(mine) == len(theirs) and tuple(mine) == tuple(theirs)

    def same_elements(self, other: "GroundSet") -> bool:
        """Whether the two list the same elements, in any order."""
        return len(self) == len(other) and all(map(self.position.__contains__, other.elements))

    def positions_in(self, other: "GroundSet") -> Ints:
        """Where each of these elements stands in another listing of the same set."""
        if len(self) == len(other):
            try:
                return np.fromiter(map(other.position.__getitem__, self.elements), int, len(self))
            except KeyError:
                pass
        sides = [
            f"only the {name} has {some(extra)}"
            for name, one, two in (("first", self, other), ("second", other, self))
            if (extra := [element for element in one.elements if element not in two.position])
        ]
        raise InputError(
            f"the two have different elements: {', and '.join(sides)}. "
            "Give both the same elements, or restrict them to those that they share"
        )


def plain(value: Any) -> Any:
    """A numpy scalar as the Python value that it stands for."""
    return value.item() if isinstance(value, np.generic) else value


def sorted_if_possible(elements: Iterable[Any]) -> tuple[Hashable, ...]:
    """Sort elements that can be compared, and leave others as they come."""
    listed = tuple(elements)
    try:
        return tuple(sorted(listed))
    except TypeError:
        return listed


def has_natural_order(elements: Sequence[Any]) -> bool:
    """Whether elements run 0, 1, 2…, 1, 2, 3… or by letter, so that their order goes unsaid."""
    if all(isinstance(one, str) and len(one) == 1 for one in elements):
        return True
    return elements[0] in (0, 1) and all(a == b for a, b in enumerate(elements, int(elements[0])))


def scramble(values: Ints) -> Ints:
    """Mix the bits of unsigned 64-bit values, so that sums of them rarely collide."""
    mixed: Any = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def _digest(element: Hashable) -> int:
    # Python salts the hash of text in each process, but not the hash of numbers.
    if isinstance(element, str):
        element = element.encode("utf-8", "surrogatepass")
    if isinstance(element, bytes):
        return int.from_bytes(hashlib.blake2b(element, digest_size=8).digest())
    if isinstance(element, tuple | frozenset):
        element = (tuple if isinstance(element, tuple) else frozenset)(map(_digest, element))
    return 0 if element is None else hash(element) & _MASK
