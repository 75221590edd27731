"""Seeded fuzzing of the readers. FUZZ_ROUNDS multiplies the number of cases."""

import csv
import gzip
import io
import os
import random
import re
from collections import Counter

import numpy as np
import openpyxl
import pytest
from samples import contents, labelled, saved

import partlat
from partlat import InputError

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
POOLS = [
    list("012"),
    list(map(str, range(-1, 9))),
    list("abc"),
    ["T cell", "B cell", "NK", "Névé"],
    ["cluster 1", "cluster 2", "cluster 10"],
    ["setosa", "virginica", "None"],
    ["x, y", "p;q", 'say "hi"', "=1+1"],
    ["C1", "C2", "C12"],
]
HEADINGS = ["truth", "pred", "k means", "res.0.5", "foo", "Größe", "leiden_1"]
ID_STYLES = ["{}", "c{}", "cell_{:03}", "AAC{}-1", "item {}"]
# The manual's stops for files that could be read in two ways, of which a tenth here are.
BY_THE_RULES = re.compile("either way|may be a header|may be a title|may be one label|empty lines")


def as_users_save(rng, rows, titled):
    """Rows as bytes, with a random separator, line end, encoding and clutter."""
    separator = rng.choice(",,;\t ")
    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL])
    csv.writer(out, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    lines = out.getvalue().splitlines()
    if rng.random() < 0.15:
        lines = [line + separator for line in lines]
    for clutter in ("", "  ", "# a note, of sorts", separator * (len(rows[0]) - 1)):
        if rng.random() < 0.15:
            lines.insert(rng.randint(0, len(lines)), clutter)
    if titled and rng.random() < 0.3:
        title = rng.choice(["Results", "My third run", "Exported on 3 May, by me", "Table 2: all"])
        padding = separator * (len(rows[0]) - 1) * rng.randrange(2)
        lines[:0] = [title + padding, *[""] * rng.randrange(2)]
    text = rng.choice(["\n", "\r\n", "\r"]).join(lines) + rng.choice(["", "\n"])
    return text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def labels(rng, n):
    """Labels in which the first recurs and most are repeats: else no reader could tell."""
    pool = rng.choice(POOLS)
    pool = rng.sample(pool, min(len(pool), n // 2))
    column = [rng.choice(pool) for _ in range(n)]
    column[rng.randrange(1, n)] = column[0]
    return column if len(set(column)) > 1 else labels(rng, n)


def table(rng):
    n, headed = rng.choice([5, 8, 20, 60]), rng.random() < 0.7
    columns = [labels(rng, n) for _ in range(rng.randint(1, 4))]
    style = rng.choice([None, *ID_STYLES])
    ids = [style.format(i) for i in rng.sample(range(n + 3), n)] if style else None
    rows = [list(row) for row in zip(*([ids] if ids else []), *columns, strict=True)]
    if headed:
        corner = [rng.choice(["", "id", "cell", "who"])] if ids else []
        rows.insert(0, corner + rng.sample(HEADINGS, len(columns)))
    elements = [int(i) if i.isdigit() else i for i in ids] if ids else range(1, n + 1)
    expected = [dict(zip(elements, column, strict=True)) for column in columns]
    return as_users_save(rng, rows, headed), None, expected


def draws(rng):
    n = rng.choice([5, 12, 40])
    rows = [[str(rng.randint(1, 3)) for _ in range(n)] for _ in range(rng.randint(1, 12))]
    ids = [f"p{i}" for i in range(n)] if rng.random() < 0.4 else None
    expected = [dict(zip(ids or range(1, n + 1), row, strict=True)) for row in rows]
    header = [ids] if ids else []
    if rng.random() < 0.4:
        rows = [[f"run{i}", *row] for i, row in enumerate(rows)]
        header = [["", *ids]] if ids else []
    return as_users_save(rng, header + rows, bool(ids)), "rows", expected


def blocks(rng):
    style = rng.choice(ID_STYLES[:-1])
    owners = {style.format(i): rng.randrange(5) for i in range(rng.randint(2, 30))}
    rows = [[i for i in owners if owners[i] == k] for k in sorted(set(owners.values()))]
    expected = {int(i) if i.isdigit() else i: str(k) for k, row in enumerate(rows, 1) for i in row}
    return as_users_save(rng, rows, False), "blocks", [expected]


def counts(rng):
    cells = np.array([[rng.randint(1, 90) for _ in range(3)] for _ in range(rng.randint(2, 4))])
    names = rng.choice([list("abcd"), list("0123"), ["T cell", "NK", "B cell", "other"]])
    down, across = names[: len(cells)], names[:3]
    expected = Counter({(down[i], across[j]): count for (i, j), count in np.ndenumerate(cells)})
    if rng.random() < 0.4:
        cells, across = np.c_[cells, cells.sum(1)], [*across, "Total"]
    if rng.random() < 0.4:
        cells, down = np.r_[cells, [cells.sum(0)]], [*down, "Total"]
    rows = [[name, *row] for name, row in zip(down, cells.tolist(), strict=True)]
    return (
        as_users_save(rng, [[rng.choice(["", "true"]), *across], *rows], True),
        "counts",
        expected,
    )


@pytest.mark.slow
@pytest.mark.parametrize("make", [table, draws, blocks, counts])
def test_an_ordinary_file_is_never_misread_and_seldom_questioned(tmp_path, make):
    cases, stopped, refused = 300 * ROUNDS, 0, 0
    for seed in range(cases):
        data, format, expected = make(random.Random(seed))
        try:
            found = list(contents(saved(tmp_path, data), format=format).values())
        except InputError as error:
            assert re.search("[Pp]ass \\S*[=`]", str(error)), (seed, data)
            is_due = bool(BY_THE_RULES.search(str(error)))
            stopped, refused = stopped + is_due, refused + (not is_due)
            continue
        if format == "counts":
            found = Counter(zip(found[0].values(), found[1].values(), strict=True))
        assert found == expected, (seed, data)
    assert refused <= cases // 50 and stopped <= cases // 10


def array_bytes(rng):
    data = io.BytesIO()
    kind = rng.choice(["i1", ">i4", "u8", "f2", "f8", "U2", "S1", "?", "c8", "M8[s]"])
    np.save(data, np.arange(12).reshape(rng.choice([(12,), (3, 4), (12, 1)])).astype(kind))
    return data.getvalue()


def workbook_bytes(rng):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for _ in range(rng.randrange(6)):
        values = [None, 1, 2.5, "a", "id", True, "#N/A", "=A1", " ", "Total"]
        book.active.append(rng.choices(values, k=rng.randrange(4)))
    book.save(data)
    return data.getvalue()


PIECES = [
    *",,;\t \n\n\r\"#%|[]{}:-.01a\0\\'é",
    "NA",
    "id",
    "Total",
    "*Vertices 2",
    "1e99",
    "9" * 40,
]
CHOICES = {
    "format": ["table", "rows", "blocks", "pajek", "npy", "counts"],
    "id": [False, True, 2, "id"],
    "header": [False, True],
    "noise": [0, "a", ""],
    "missing": ["drop", "singletons"],
    "columns": [1, "*", "["],
    "separator": ["space", ",", "none", "\\"],
    "skip": [0, 1, 99],
    "comments": [False, True],
    "totals": [False, True],
}


def damaged(rng):
    if rng.random() < 0.35:
        return "".join(rng.choices(PIECES, k=rng.randrange(25))).encode()
    make = rng.choices([table, draws, blocks, counts, array_bytes, workbook_bytes], [9] * 5 + [1])[
        0
    ]
    data = make(rng)
    data = bytearray(data if isinstance(data, bytes) else data[0])
    data = bytearray(gzip.compress(data, mtime=0)) if rng.random() < 0.05 else data
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(data) + 1)
        patch = rng.choice([b"", rng.randbytes(1), rng.choice(PIECES).encode()])
        data[at : at + rng.choice([0, 1, 1, 8, 10**6])] = patch
    return bytes(data)


@pytest.mark.slow
@pytest.mark.filterwarnings("error", "ignore::partlat.InputWarning")
def test_any_bytes_give_sound_partitions_or_an_input_error(tmp_path):
    read = 0
    for seed in range(1200 * ROUNDS):
        rng = random.Random(seed)
        path = saved(tmp_path, damaged(rng))
        options = {
            name: rng.choice(values)
            for name, values in CHOICES.items()
            if rng.random() < (0.6 if name == "format" else 0.12)
        }
        try:
            found = partlat.read(path, **options)
        except InputError as error:
            assert len(str(error)) < 2500, seed
            continue
        read += 1
        assert len({tuple(one.elements) for one in found.values() if one.n < 9999}) <= 1, seed
        for one in found.values():
            assert len(set(one.block_names)) == len(one), seed
            assert one.n > 9999 or one == partlat.Partition(labelled(one)), seed
    assert read > 200


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_title_of_one_cell_is_not_the_header_of_two_columns(tmp_path, gap):
    path = saved(tmp_path, f"Results\n{gap},res\nc1,NK\nc2,T\nc3,NK\nc4,T\n")
    expected = {"res": {"c1": "NK", "c2": "T", "c3": "NK", "c4": "T"}}
    assert contents(path) == expected
