"""A result's working, held once as data. Text, LaTeX and JSON are three views of it."""

from __future__ import annotations

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias

from partlat.lattice.partition import SPELLED_OUT, Partition, short
from partlat.metrics.latex import math_partition, math_text
from partlat.metrics.numbers.deciding import Number, Precision
from partlat.metrics.numbers.quantity import Quantity
from partlat.metrics.scorer import MeasureLike, Scorer


@dataclass(frozen=True)
class Math:
    """A piece of mathematics, in both spellings."""

    text: str
    latex: str


@dataclass(frozen=True)
class Distance:
    """The term d(a, b), with its value in the measure's own unit."""

    a: Partition
    b: Partition
    value: Number


# Prose, mathematics, a partition, the term d(a, b), or a value with its decimal and its unit.
Piece: TypeAlias = str | Math | Partition | Distance | Quantity
Line: TypeAlias = tuple[Piece, ...]

PLUS, EQUALS, ARROW = Math(" + ", " + "), Math(" = ", " = "), Math(" → ", r" \to ")
INDENT = Math("  ", r"\quad ")


def joined(pieces: Iterable[Piece], separator: Piece) -> Line:
    """Pieces with a separator between them."""
    return tuple(piece for one in pieces for piece in (separator, one))[1:]


def bare(quantity: Quantity, bracketed: bool = False) -> Math:
    """A value without its decimal or its unit, bracketed if asked and if it is a sum."""
    text, latex = quantity.brief(), quantity.brief(latex=True)
    if bracketed and (" + " in text or "−" in text):
        return Math(f"({text})", rf"\left({latex}\right)")
    return Math(text, latex)


def equals(quantity: Quantity) -> Line:
    """`` = value``, or `` ≈ value`` when only a decimal can be shown."""
    return (EQUALS if quantity.exact_form() else Math(" ≈ ", r" \approx "), quantity)


def line_text(line: Line) -> str:
    """One line as plain text."""
    return "".join(map(_text, line))


def line_latex(line: Line) -> str:
    """One line as LaTeX mathematics."""
    return "".join(map(_latex, line))


def _text(piece: Piece) -> str:
    if isinstance(piece, Distance):
        return f"d({short(piece.a)}, {short(piece.b)})"
    if isinstance(piece, Partition):
        return short(piece)
    return piece.text if isinstance(piece, Math) else str(piece)


def _latex(piece: Piece) -> str:
    if isinstance(piece, Distance):
        return rf"d({math_partition(piece.a)},\ {math_partition(piece.b)})"
    if isinstance(piece, Partition):
        return math_partition(piece)
    if isinstance(piece, Quantity):
        return piece.full(latex=True) + math_text(f" {piece.unit_name}".rstrip())
    return piece.latex if isinstance(piece, Math) else math_text(piece)


def json_value(value: Any) -> Any:
    """Make a result's data fit strict JSON. Integers that a double cannot hold become strings."""
    if isinstance(value, Quantity):
        return value.to_dict()
    if isinstance(value, Partition):
        return str(value) if value.n <= 30 * SPELLED_OUT else {"sizes": value.sizes.tolist()}
    if isinstance(value, dict):
        return {key: json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_value(item) for item in value]
    if isinstance(value, int) and abs(value) > 2**53:
        return str(Decimal(value))  # str() refuses an int of thousands of digits
    return None if isinstance(value, float) and not math.isfinite(value) else value


class Worked(ABC):
    """Something that prints its working: as text in a terminal, and typeset in a notebook."""

    @property
    @abstractmethod
    def _working(self) -> Sequence[Line]:
        """The working, line by line. The first line states the result."""

    @abstractmethod
    def _data(self) -> dict[str, Any]:
        """The fields of the JSON view."""

    def to_latex(self) -> str:
        """The working as LaTeX mathematics, which needs ``amsmath``."""
        rows = " \\\\\n".join("& " + line_latex(line) for line in self._working)
        return f"\\begin{{aligned}}\n{rows}\n\\end{{aligned}}"

    def to_dict(self) -> dict[str, Any]:
        """The result and its working, as data that strict JSON can hold."""
        return dict(json_value({**self._data(), "working": list(map(line_text, self._working))}))

    def to_json(self) -> str:
        """``to_dict`` as JSON text."""
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def __str__(self) -> str:
        return "\n".join(map(line_text, self._working))

    def __repr__(self) -> str:
        return str(self)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.to_latex()}$"


@dataclass(frozen=True, repr=False)
class Result(Worked):
    """A frozen record of an answer under some metric."""

    _scorer: Scorer
    precision: Precision
    """How equalities were decided: "exact", "50 digits" or "rounding"."""

    @property
    def metric(self) -> MeasureLike:
        """The metric, as it was given."""
        return self._scorer.given

    @property
    def base(self) -> float | None:
        """The base of logarithms, or None for natural ones."""
        return self._scorer.base

    @property
    def is_exact(self) -> bool:
        """Whether integer arithmetic decided every equality."""
        return self.precision is Precision.EXACT

    def _data(self) -> dict[str, Any]:
        scorer = self._scorer
        return {"metric": scorer.title, "unit": scorer.unit.name, "precision": self.precision.value}
