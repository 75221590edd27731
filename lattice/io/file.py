"""One file on its way from bytes to text."""

import contextlib
import importlib
import io
import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from partlat.lattice.errors import InputError
from partlat.lattice.io.options import FileOptions, say
from partlat.lattice.io.workbook import sheet_as_text

# UTF-16 and UTF-32 are tried only after their byte-order marks, and Latin-1 takes any bytes.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# The first bytes of a packed file, and the standard module that unpacks it.
_PACKINGS = {rb"\x1f\x8b": "gzip", rb"BZh[1-9]1AY&SY": "bz2", rb"\xfd7zXZ\0": "lzma"}
PACKED = re.compile(r"\.(?:gz|bz2|xz)$", re.I)


@contextlib.contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a library's reader: its warnings are hidden, and its errors become an InputError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except ImportError as error:
        cause = f"{kind} needs {error.name}"
        raise InputError(f"{cause}; install it, or partlat's extra [formats]") from error
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own
        raise InputError(f"it is not a valid {kind} file ({error}); save it again") from error


@dataclass
class File:
    """A path or an open file, what was said about it, and notes on how it is being read."""

    given: str | os.PathLike[str] | IO[Any]
    options: FileOptions
    notes: list[str] = field(default_factory=list)
    has_totals: bool = False  # or a footnote, which was skipped

    @property
    def name(self) -> str:
        """What messages call it."""
        if isinstance(self.given, str | os.PathLike):
            return str(Path(self.given))
        return str(getattr(self.given, "name", "file")).strip("<>")

    @property
    def suffix(self) -> str:
        """In lower case, and without ``.gz`` or its like."""
        return Path(PACKED.sub("", self.name.lower())).suffix

    @cached_property
    def data(self) -> bytes:
        """The content, unpacked."""
        try:
            if isinstance(self.given, str | os.PathLike):
                data = Path(self.given).expanduser().read_bytes()
            else:
                data = self.given.read()
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"cannot open it: {cause}") from error
        data = data.encode("utf-8", "replace") if isinstance(data, str) else data
        for magic, module in _PACKINGS.items():
            if re.match(magic, data):
                with parsing(module):
                    return bytes(importlib.import_module(module).decompress(data))
        return bytes(data)

    def seekable(self) -> Path | io.BytesIO:
        """For a library that reads only the part that it needs of a large file."""
        path = Path(self.name).expanduser()
        on_disk = isinstance(self.given, str | os.PathLike) and os.path.isfile(path)
        return path if on_disk and not PACKED.search(path.name) else io.BytesIO(self.data)

    @property
    def is_workbook(self) -> bool:
        """Whether ``text`` is a sheet, with tabs between its cells."""
        return self.data.startswith(b"PK\x03\x04")

    @property
    def may_have_header(self) -> bool:
        """Whether a lone column may have a number above it, as pandas writes in these formats."""
        return self.suffix in (".csv", ".tsv") or self.is_workbook

    @cached_property
    def text(self) -> str:
        """The lines. Those to be skipped are left empty, so that rows keep their numbers."""
        if self.is_workbook:
            with parsing(".xlsx"):
                text = sheet_as_text(self.data, self.options, self.notes)
        else:
            text = self._decoded().replace("\0", "").lstrip("\ufeff").rstrip("\x1a")
        if re.search(r"[\x01-\x08\x0e-\x19]", text[:4096]):
            raise InputError(
                "it is not text, or a format that partlat knows; save it as .csv, or pass "
                + say("encoding")
            )
        if "\r" in text:
            # Python's csv module doubles the return on Windows, unless it is told not to.
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        *skipped, rest = text.split("\n", self.options.skip or 0)
        return "\n" * len(skipped) + (rest if len(skipped) >= (self.options.skip or 0) else "")

    def _decoded(self) -> str:
        from charset_normalizer import from_bytes

        if (encoding := self.options.encoding) is not None:
            try:
                return self.data.decode(encoding)
            except (LookupError, ValueError) as error:
                raise InputError(f"{say('encoding', encoding)}: {error}") from error
        # Labels are too few and too odd to be judged as prose, so the library is shown none.
        match: Any = from_bytes(
            self.data, 1, 1, threshold=1e9, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if not match.encoding.startswith("utf"):
            advice = say("encoding")
            self.notes.append(f"read as Western text; if names look wrong, pass {advice}")
        return str(match)
