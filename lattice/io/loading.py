"""From a file's bytes to its cells: text with any separator, or a workbook."""

import csv
import gzip
import io
import itertools
import re
import warnings
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from partlat.lattice.errors import InputError, brief, plural, some, unknown
from partlat.lattice.io.options import Options
from partlat.lattice.io.sheet import Sheet
from partlat.lattice.io.words import MISSING, is_number

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " ", "none": "\0"}
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_OTHER_FORMATS = ".xls .ods .numbers .json .jsonl .parquet .npz .pkl .h5ad .rds .zip .bz2 .xz"
# A comment, a code fence, the rule under a Markdown header, or Excel's note of the separator.
_REMARK = re.compile(r"[#%](?:[\s#%]|$)|```|:?-{3}[-+:]*+$|sep=.?$")
_REMARK_START = re.compile(r"\n(?:[#%`]|:?---|sep=)")
_END = "\x01end"  # follows the last line, unless a quote is still open


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if it is gzipped."""
    if path.suffix.lower() in _OTHER_FORMATS.split():
        raise InputError(f"{path.suffix} files are not read; save it as .csv, .xlsx or .npy")
    try:
        return path.expanduser().read_bytes()
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot open it: {getattr(error, 'strerror', None) or error}") from error


def unpacked(data: bytes) -> bytes:
    """Undo gzip, if that is what the bytes are."""
    try:
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"it is a damaged gzip file ({error}); fetch it again") from error


def load_sheet(data: bytes, options: Options, notes: list[str]) -> tuple[Sheet, Sheet]:
    """A file's rows, without the empty ones; and, apart, its comments."""
    if data.startswith(b"PK\x03\x04"):
        sheet = _workbook_sheet(data, options, notes)
    else:
        sheet = _text_sheet(_decoded(data, options, notes), options, notes)
    sheet = sheet.keep(sheet.filled > 0).without_empty_columns()
    marked = _comment_rows(sheet, options)
    if marked.all():
        raise InputError("it holds only comments" if len(sheet) else "it is empty")
    if marked.any():
        notes.append(f"skipped {plural(int(marked.sum()), 'comment line')}")
    return sheet.keep(~marked), sheet.keep(marked)


def _decoded(data: bytes, options: Options, notes: list[str]) -> str:
    if options.encoding is not None:
        try:
            return data.decode(options.encoding)
        except (LookupError, ValueError) as error:
            raise InputError(f"{options.say('encoding', options.encoding)}: {error}") from error
    from charset_normalizer import from_bytes

    # Labels are too few and too odd to tell one code page from another, or to be judged as prose.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    match = min(matches, key=lambda one: "utf_8" not in one.could_be_from_charset)
    if not match.encoding.startswith("utf"):
        notes.append(f"read as Western text; if names look wrong, pass {options.say('encoding')}")
    return str(match)


def _text_sheet(text: str, options: Options, notes: list[str]) -> Sheet:
    if re.search(r"[\x01-\x08\x0e-\x19]", text[:4096]):
        raise InputError("it is not text, a workbook or a numpy array; save it as .csv")
    data = _unbracketed(text.replace("\0", "").lstrip("\ufeff")).encode("utf-8", "replace")
    del text

    def lines() -> Iterator[str]:
        every = io.TextIOWrapper(io.BytesIO(data), "utf-8")
        return itertools.chain(
            ("\n" for _ in itertools.islice(every, options.skip or 0)),  # keeps the row numbers
            every,
        )

    separator = options.separator or _find_separator(lines(), options)
    sheet = _split(lines(), separator)
    if separator == " " and not options.separator and _spaces_are_in_labels(sheet, options):
        sheet = _split(lines(), SEPARATORS["none"])
    elif (
        separator != " "
        and not options.separator
        and _spaces_separate_too(sheet, separator, options)
    ):
        sheet = _split(lines(), " ")
    elif separator in ";|":  # which are also found inside labels
        notes.append(f"cells are separated by {separator!r}")
    if b'"' in data and (long := [word for word in sheet.words if "\n" in word]):
        notes.append(f"a quoted cell runs over several lines: {some(long, 1)}")
    return sheet


def _unbracketed(text: str) -> str:
    """Lists as Python and numpy print them, as plain rows."""
    if not re.match(r"\s*+[\[{]", text) or not text.rstrip().endswith(("]", "}")):
        return text
    rows = re.findall(r"[\[{]([^][{}]*+)[]}]", text)
    if not rows or re.sub(r"[\[{][^][{}]*+[]}]|[][{},\s]", "", text):
        return text
    if any(":" in row for row in rows):
        raise InputError("JSON is not read; save it as .csv, with a row for each element")
    if any("..." in row for row in rows):
        raise InputError("it was printed with '...' for some values; save them with numpy.savetxt")
    quoted = (re.sub(r"'([^']*+)'", r'"\1"', row) for row in rows)
    return "\n".join(" ".join(row.split()) for row in quoted)


def _split(lines: Iterator[str], separator: str) -> Sheet:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    elif separator == SEPARATORS["none"]:
        # A lone pair of quotes is how CSV writers keep a missing label from being an empty row.
        lines = ("NA" if line.strip() == '""' else line for line in lines)
    reader = csv.reader(itertools.chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    try:
        sheet = Sheet.of(reader)
    except csv.Error as error:
        raise InputError(
            f"a cell near line {reader.line_num:,} is too long ({error}). Look for an open quote, "
            "or give the format or the separator"
        ) from error
    if sheet.row(-1) != [_END]:
        raise InputError(f"row {len(sheet):,} opens a quote that is never closed")
    return sheet.part(0, -1)


def _find_separator(lines: Iterator[str], options: Options) -> str:
    from clevercsv import Detector

    wanted = (line for line in lines if line.strip() and not _REMARK.match(line.lstrip()))
    sample = "\n".join(line[:1000].rstrip("\n") for line in itertools.islice(wanted, 100))
    marks = ["\t", ";", ",", "|", " "]
    if options.format == "blocks":
        # Rows are ragged, and a member may hold a bar (sp|P01308) or, between tabs, a space.
        marks = ["\t"] if "\t" in sample else [";", ",", " "]
    dialect = Detector().detect(sample, marks, method="consistency")
    if dialect is None:
        raise InputError(f"its separator is unclear; pass {options.say('separator')}")
    return str(dialect.delimiter or SEPARATORS["none"])


def _first_rows(sheet: Sheet) -> list[list[str]]:
    rows = map(sheet.row, range(min(len(sheet), 1000)))
    return [row for row in rows if any(row) and not _REMARK.match(row[0])]


def _spaces_are_in_labels(sheet: Sheet, options: Options) -> bool:
    """Whether lines such as ``T cell`` are one label each, and not two columns."""
    if options.format not in (None, "table", "pajek"):
        return False
    rows = _first_rows(sheet)
    body = rows[min(2, len(rows) // 3) :]
    if len(set(map(tuple, rows))) == len(rows) or all(map(is_number, itertools.chain(*body))):
        return False
    if len(set(map(len, body))) > 1:
        return True
    columns = [set(column) for column in zip(*body, strict=True)]
    numeric = [all(map(is_number, column)) for column in columns]
    constant = any(
        len(one) == 1 and not number for one, number in zip(columns, numeric, strict=True)
    )
    if not constant and (len(rows[0]) > 1 or any(numeric)):
        return False
    top, *below = (row for row in rows if len(row) == len(columns))
    if any(" " in cell for row in body for cell in row):  # only quotes can have kept that space
        return False
    if len(top) > 1 and not set(top) & set(itertools.chain(*below)):
        raise InputError(
            f"{brief(' '.join(top))} may be a header, or one label with spaces in it. Pass "
            f"{options.say('separator', 'space')} if spaces separate columns, or "
            f"{options.say('separator', 'none')} if not"
        )
    return True


def _spaces_separate_too(sheet: Sheet, separator: str, options: Options) -> bool:
    """Whether the file was typed with tabs here and spaces there."""
    rows = _first_rows(sheet)
    if options.format == "blocks":
        members = [cell.split() for row in rows[1:] or rows for cell in row]
        spaced = [words for words in members if len(words) > 1]
        return bool(spaced) and all(word.isdigit() for words in members for word in words)
    widths = {len(" ".join(row).split()) for row in rows}
    unsplit = {len(row) == 1 for row in rows[1:] if " " in "".join(row)}
    return separator == "\t" and len(widths) == 1 and unsplit == {True}


def _comment_rows(sheet: Sheet, options: Options) -> Any:
    """Mark comments. ``# note`` is one, but ``#ff0000`` or ``#12`` may be a label or an id."""
    first = sheet.cells[sheet.starts]
    if options.comments is False or not _REMARK_START.search("\n".join(sheet.words)):
        return np.zeros(len(sheet), bool)
    initials = np.array(sheet.words, "U1")[first]
    sure, doubtful = np.zeros((2, len(sheet)), bool)
    for row in np.flatnonzero(np.isin(initials, list("#%`-:s"))).tolist():
        word = sheet.words[first[row]]
        sure[row] = bool(_REMARK.match(word))
        doubtful[row] = word[0] in "#%" and not sure[row] and word not in MISSING
    plain = np.flatnonzero(~sure & ~doubtful)
    if options.comments or not doubtful.any():
        return sure | doubtful
    # Comments above the data are usual, and so are files in which every id begins with a hash.
    below = np.flatnonzero(doubtful[plain[0] :]) + plain[0] if len(plain) else plain
    if not len(plain) or len(below) >= len(plain):
        return sure
    later = plain[len(plain) // 2 :][:1000]
    if options.format != "blocks":
        below = below[sheet.filled[below] == np.median(sheet.filled[later])]
    if len(below) and not all(map(is_number, sheet.spell(first[later]))):
        raise options.two_ways(f"{sheet.cite(below[0])} may be a comment", "comments")
    return sure | doubtful


def _workbook_sheet(data: bytes, options: Options, notes: list[str]) -> Sheet:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            # The quick, read-only way does not tell which cells are merged.
            plain = not _has_merged_cells(data)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=plain, data_only=True)
            pages = {page.title: page for page in book.worksheets}
            title = _choose_page(pages, options)
            sheet = Sheet.of(_page_rows(pages[title]))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"it is not a sound .xlsx workbook ({error}); save it again") from error
    if len(pages) > 1:
        notes.append(f"sheet {title!r}, of {some(pages)}; {options.say('sheet')} picks another")
    return sheet.part(options.skip or 0)


def _has_merged_cells(data: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        pages = (name for name in archive.namelist() if "worksheets/" in name)
        return any(b"mergeCell " in archive.read(name) for name in pages)


def _choose_page(pages: dict[str, Any], options: Options) -> str:
    if options.sheet is not None:
        names = {str(number): title for number, title in enumerate(pages, 1)}
        names |= {title.casefold(): title for title in pages}
        if options.sheet.casefold() not in names:
            raise unknown("sheet", options.sheet, pages)
        return names[options.sheet.casefold()]
    sizes = {
        title: sum(sum(map(bool, row)) for row in itertools.islice(_page_rows(page), 200))
        for title, page in pages.items()
        if page.sheet_state == "visible"
    }
    first = next(filter(sizes.get, sizes), next(iter(pages)))
    if 2 * sizes.get(first, 0) < max(sizes.values(), default=0):
        raise InputError(
            f"its first sheet, {first!r}, holds less than {max(sizes, key=sizes.__getitem__)!r}; "
            f"say which to read with {options.say('sheet')}"
        )
    return first


def _page_rows(page: Any) -> Iterator[list[str]]:
    if page.parent.read_only:
        page.reset_dimensions()  # some writers state them wrongly
    # A label merged down a column, as pandas writes an index, belongs to each of its rows.
    below: dict[int, list[Any]] = defaultdict(list)
    for span in [] if page.parent.read_only else page.merged_cells.ranges:
        last = span.max_row if span.min_col == span.max_col else 0
        for number in range(span.min_row + 1, last + 1):
            below[number].append(span)
    for number, values in enumerate(page.iter_rows(values_only=True), 1):
        row = list(map(_cell_text, values))
        for span in below.get(number, ()):
            row[span.min_col - 1] = _cell_text(page.cell(span.min_row, span.min_col).value)
        yield row


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
