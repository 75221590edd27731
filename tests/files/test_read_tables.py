import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from samples import by_position, contents, saved

import partlat
from partlat import InputError, Partition

CLEAN = "id,truth,k\nc1,T cell,0\nc2,T cell,1\nc3,Névé,1\nc4,Névé,2\nc5,T cell,0\n"
IDS = ["c1", "c2", "c3", "c4", "c5"]
TRUTH = dict(zip(IDS, ["T cell", "T cell", "Névé", "Névé", "T cell"], strict=True))
EXPECTED = {"truth": TRUTH, "k": dict(zip(IDS, "01120", strict=True))}
HEAD, _, BODY = CLEAN.partition("\n")
FRAME = pd.DataFrame(EXPECTED)


def workbook(**pages):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in pages.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(data)
    return data.getvalue()


ROWS = [["id", "truth", "k"], *([i, TRUTH[i], float(EXPECTED["k"][i])] for i in IDS)]
SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces around": CLEAN.replace(",", " , "),
    "quoted, spaced": CLEAN.replace("T cell", ' "T cell" '),
    "windows": CLEAN.replace("\n", "\r\n"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "dos end": CLEAN + "\x1a",
    "no last newline": CLEAN.strip(),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "no-break space": CLEAN.replace("T cell", "T\xa0cell", 1),
    "padding NUL": CLEAN.replace("T cell", "T cell\0", 1),
    "empty rows": "\n" + CLEAN.replace("c3", "\n,,\n  \nc3") + ",,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "comments": "# made by me, today\n#v2\n" + CLEAN.replace("c3", "# half way; 2,3\nc3") + "#end",
    "commented header": "# " + CLEAN,
    "tight commented header": "#" + CLEAN,
    "title": "Results\n" + CLEAN,
    "padded title": "My results,,\n,,\n" + CLEAN,
    "title with commas": "Run 3, March, final\n" + CLEAN,
    "title, semicolons": "Run 3, March\n" + CLEAN.replace(",", ";"),
    "details": "Exported:,2020-01-02\nRows:,5\n\n" + CLEAN,
    "two header rows": "Cells,Labels,\n" + CLEAN,
    "units": f"{HEAD}\n,-,-\n{BODY}",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "remarks": f"{HEAD},Remarks\n" + BODY.replace("1\n", "1,checked\n"),
    "totals": CLEAN + "Total,,4\n",
    "footnote": CLEAN + "\nSource: my own work\n",
    "fenced": f"```csv\n{CLEAN}```\n",
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in [HEAD, "---,:---,---:", *BODY.splitlines()]
    ),
    "two files end to end": CLEAN.replace("c4", f"{HEAD}\nc4"),
    "pandas": FRAME.to_csv(),
    "pandas with row numbers": FRAME.reset_index(names="cell").to_csv(),
    "ids last": FRAME.assign(id=IDS).to_csv(index=False),
    "R write.csv": FRAME.to_csv(quoting=1),
    "R write.table": FRAME.to_csv(quoting=1, sep=" ", index_label=False),
    "gzip": gzip.compress(CLEAN.encode()),
    "xlsx": workbook(data=ROWS),
    "xlsx, offset": workbook(data=[[None, "A title"], [], *([None, *row] for row in ROWS)]),
    "xlsx, other sheets": workbook(empty=[], data=ROWS, notes=[["made by me"]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_clean_result(tmp_path, way):
    assert contents(saved(tmp_path, SAVED[way])) == EXPECTED


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1\n1\n2\n", "1 1 2"),
        ("3\n1\n1\n", "3 1 1"),
        ("7", "7"),
        ("b\na\nb\n", "b a b"),
        ("c1.1\nc1.10\nc1.1\n", "c1.1 c1.10 c1.1"),
        ("None\nnull\nNone\n", "None null None"),
        ("#ff0000\n#00ff00\n#ff0000\n", "#ff0000 #00ff00 #ff0000"),
        ("1\n#skip me\n1\n2\n", "1 1 2"),
        ("# my labels\n 1 \n1\n2\n\n", "1 1 2"),
        ("T cell\nNK\nT cell\nB cell\n", ["T cell", "NK", "T cell", "B cell"]),
        ("cluster 2\ncluster 1\ncluster 2\n", ["cluster 2", "cluster 1", "cluster 2"]),
        ('"a, b"\nc\n"a, b"\n', ["a, b", "c", "a, b"]),
    ],
)
def test_one_label_a_line_is_named_after_its_file(tmp_path, text, labels):
    assert contents(saved(tmp_path, text, "sample.txt")) == {"sample": by_position(labels)}


def test_a_mark_on_only_some_lines_is_part_of_the_labels(tmp_path):
    path = saved(tmp_path, "a;b\nc\nc\na;b\nd\n")
    assert contents(path) == {"sample": by_position("a;b c c a;b d")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("foo\n1\n1\n2\n", {"foo": by_position("1 1 2")}),
        ("My labels\n\ncluster\n1\n1\n2\n", {"cluster": by_position("1 1 2")}),
        ('My labels\n""\ncluster\n1\n1\n', {"cluster": by_position("1 1")}),
        ("k,n\n1,１\n1,1\n", {"k": by_position("1 1"), "n": by_position("1 1")}),
        (
            "celltype\nCD4 T\nNaive B\nCD4 T\n",
            {"celltype": by_position(["CD4 T", "Naive B", "CD4 T"])},
        ),
        ("a 1\nb  1\n c   2\n", {"sample": {"a": "1", "b": "1", "c": "2"}}),
        ("3 x\n1 y\n007 y\n", {"sample": {3: "x", 1: "y", "007": "y"}}),
        ("2.0e+00 5\n1.0e+00 5\n", {"sample": {2: "5", 1: "5"}}),
        ("#1,x\n#2,x\n", {"sample": {"#1": "x", "#2": "x"}}),
        ("#,k\n1,5\n2,5\n", {"k": {1: "5", 2: "5"}}),
        ("NA,1\nDE,1\n", {"sample": {"NA": "1", "DE": "1"}}),
        (",0\n0,4\n1,4\n", {"0": {0: "4", 1: "4"}}),
        ('"x"\n"1" 4\n"2" 4\n', {"x": {1: "4", 2: "4"}}),
        ("Run number 3\n\n1 4\n2 4\n", {"sample": {1: "4", 2: "4"}}),
        (
            "Run number 3\n\na,4,5\nb,4,5\n",
            {"column 2": {"a": "4", "b": "4"}, "column 3": {"a": "5", "b": "5"}},
        ),
        ("0,0\n0,1\n1,1\n", {"column 1": by_position("0 0 1"), "column 2": by_position("0 1 1")}),
        ("cell,2,3\nc1,2,3\nc2,2,3\n", {"2": {"c1": "2", "c2": "2"}, "3": {"c1": "3", "c2": "3"}}),
        (
            "Made on 3 May, by me\n\n10,foo\n1.0,5\n1.0,5\n",
            {"10": by_position("1.0 1.0"), "foo": by_position("5 5")},
        ),
        ('"cluster 1"\n"cluster 1"\n', {"sample": by_position(["cluster 1"] * 2)}),
        ("id,k,k\na,1,1\nb,1,1\n", {"k": {"a": "1", "b": "1"}, "k (2)": {"a": "1", "b": "1"}}),
        ("id,taxon\no1,A;b\no2,A;b\n", {"taxon": {"o1": "A;b", "o2": "A;b"}}),
        ("id;x;k\na;1,5;1\nb;2,5;1\n", {"k": {"a": "1", "b": "1"}}),
        ("id,k\nc1,lost\nc2,1\nc3,1\n", {"k": {"c1": "lost", "c2": "1", "c3": "1"}}),
        ("x,y,k\n0.5,1.5,1\n0.5,2.5,1\n0.7,n/a,2\n", {"k": by_position("1 1 2")}),
        ("id,k,\na,1,\nb,1,\n", {"k": {"a": "1", "b": "1"}}),
        ("id,none,k\na,,1\nb,,1\n", {"k": {"a": "1", "b": "1"}}),
        ("id,тип\n1,кошка\n2,кошка\n", {"тип": {1: "кошка", 2: "кошка"}}),
    ],
)
def test_headers_and_ids_are_found(tmp_path, text, expected):
    assert contents(saved(tmp_path, text)) == expected


@pytest.mark.parametrize(
    ("text", "option", "value", "expected"),
    [
        ("cat\ndog\ndog\nowl\n", "header", False, {"sample": by_position("cat dog dog owl")}),
        ("cat\ndog\ndog\nowl\n", "header", True, {"cat": by_position("dog dog owl")}),
        (
            "c1,lost\nc2,1\nc3,1\n",
            "header",
            False,
            {"sample": {"c1": "lost", "c2": "1", "c3": "1"}},
        ),
        ("x\n" + "a\nb\n" * 3, "header", True, {"x": by_position("a b " * 3)}),
        ("0\n" + "1\n2\n" * 10, "header", True, {"0": by_position("1 2 " * 10)}),
        ("id,k\na,1\n#b,1\nc,1\n", "comments", True, {"k": {"a": "1", "c": "1"}}),
        ("id,k\na,1\n#b,1\nc,2\n", "comments", False, {"k": {"a": "1", "#b": "1", "c": "2"}}),
        ("id,k\nShell,1\nBP,1\nTotal,3\n", "totals", False, None),
        ("foo,bar\nwho,how\na,1\nb,1\n", "skip", 1, {"how": {"a": "1", "b": "1"}}),
        ("Run 3 of 5\na,1,1\nb,1,1\n", "skip", 1, None),
        ("patient,3\ns1,3\ns2,3\n", "header", True, {"3": {"s1": "3", "s2": "3"}}),
        ("1 2 3\n4 5 6\n", "format", "blocks", {"sample": by_position("1 1 1 2 2 2")}),
        ("1\n2 3\n4 5\n", "format", "blocks", {"sample": by_position("1 2 2 3 3")}),
        ("1,1,2,2,1,1,3,3\n1,2,2,2,1,1,3,3\n", "format", "rows", None),
        (workbook(notes=[["made by me"]], data=ROWS), "sheet", "DATA", EXPECTED),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_reads_two_ways_names_the_option_that_settles_it(
    tmp_path, text, option, value, expected
):
    path = saved(tmp_path, text)
    with pytest.raises(InputError, match=f"{option}[=`]"):
        partlat.read(path)
    settled = contents(path, **{option: value})
    assert settled == expected if expected else len(settled) > 1 or "Total" in settled["k"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("# nothing\n", "only comments"),
        ("id,k\n", "no rows of data"),
        ("id,k\na,1\nb,\nc,2\n", r"row 3 of 'k' is missing \(blank\)"),
        ("id,k\na,1\nb\nc,2\n", r"row 3 of 'k' is missing \(blank\)"),
        ("# note\nk\n1\n1\nNA\n", r"row 5 of 'k' is missing \('NA'\)"),
        ("k\n1\n#N/A\n1\n", "row 3 of 'k' is missing"),
        ('k\n1\n""\n1\n', "row 3 of 'k' is missing"),
        ("id,k\na,1\nb,1\na,2\n", "id 'a' is repeated, in rows 2 and 4"),
        ("id,k\na,1\n,1\nb,2\n", "row 3 has no id"),
        ("id,k\na,1\nb,1,2\nc,2\nd,1\n", "row 3 has 3 cells"),
        ('id,k\na,"1\nb,1\n', "row 2 opens a quote"),
        ("x,y\n0.5,1.5\n0.5,2.5\n", r"skipped 'x', 'y' \(not integers\)"),
        (bytes(range(256)), "not text"),
        (b"PK\x03\x04junk", "not a valid .xlsx"),
        (gzip.compress(CLEAN.encode())[:-9], "not a valid gzip"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=r"sample\.csv.*" + message):
        partlat.read(saved(tmp_path, text))


def test_bad_paths_and_options_are_named(tmp_path):
    path = saved(tmp_path, CLEAN)
    for given, options, message in [
        (tmp_path / "absent.csv", {}, "No such file"),
        (tmp_path, {}, "cannot open"),
        (saved(tmp_path, "[1]", "a.rds"), {}, "save it as"),
        (3, {}, "must name a file"),
        (path, {"format": "tabel"}, "did you mean 'table'"),
        (path, {"columns": "turth"}, "did you mean 'truth'"),
        (path, {"id": "name"}, "unknown id column"),
        (path, {"missing": "skip"}, "drop, singletons"),
        (path, {"header": 0}, "True, False or None"),
        (path, {"separator": "::"}, "unknown separator"),
        (path, {"encoding": "klingon"}, "unknown encoding"),
        (path, {"encoding": "ascii"}, "can't decode"),
    ]:
        with pytest.raises(InputError, match=message):
            partlat.read(given, **options)


def test_columns_are_picked_by_name_number_or_pattern(tmp_path):
    path = saved(tmp_path, "id,truth,res.1,res.2,res.x\na,1,1,1,0.5\nb,1,2,,1.5\n")
    assert list(partlat.read(path, columns=["RES.1", 2])) == ["res.1", "truth"]
    assert list(partlat.read(path, columns="res.*", missing="drop")) == ["res.1", "res.2"]
    assert contents(path, columns="res.x") == {"res.x": {"a": "0.5", "b": "1.5"}}


def test_the_id_column_can_be_named_or_refused(tmp_path):
    path = saved(tmp_path, "p,q\n1,x\n2,y\n")
    assert contents(path, columns="q") == {"q": {1: "x", 2: "y"}}
    assert contents(path, id="q", columns="p") == {"p": {"x": "1", "y": "2"}}
    both = {"p": by_position("1 2"), "q": by_position("x y")}
    assert contents(path, id=False) == contents(path, columns=["p", "q"]) == both


def test_missing_labels_and_noise(tmp_path):
    path = saved(tmp_path, "id,p,q\na,0,-1.0\nb,0,-1.0\nc,NA,1.0\nd,,1.0\ne,1,1.0\n")
    dropped = partlat.read(path, missing="drop")
    assert dropped == {"p": Partition("ab|e"), "q": Partition("ab|e")}
    assert partlat.read(path, missing="singletons")["p"] == Partition("ab|c|d|e")
    noisy = partlat.read(path, noise=[0, -1], missing="singletons")
    assert noisy == {"p": Partition("a|b|c|d|e"), "q": Partition("a|b|cde")}
    assert noisy["q"].block_names == ("-1.0 (a)", "-1.0 (b)", "1.0")


def test_files_with_ids_match_whatever_their_order(tmp_path):
    (one,) = partlat.read(saved(tmp_path, "1 x\n2 x\n3 y\n")).values()
    (two,) = partlat.read(saved(tmp_path, "3,0\n1,1\n2,1\n")).values()
    assert one == two == Partition("12|3")


def test_another_code_page_keeps_the_clusters_and_can_be_named(tmp_path):
    path = saved(tmp_path, "id;тип\n1;кошка\n2;собака\n3;кошка\n".encode("cp1251"))
    assert list(partlat.read(path).values()) == [Partition("13|2")]
    assert partlat.read(path, encoding="cp1251")["тип"].block_names == ("кошка", "собака")


def test_labels_that_look_alike_stay_different_with_a_warning(tmp_path):
    for text in ("k\n1\n1.0\n1\n", "type\nT cell\nt cell\nT cell\n"):
        with pytest.warns(UserWarning, match="are different labels"):
            assert list(partlat.read(saved(tmp_path, text)).values()) == [Partition("13|2")]


@pytest.mark.parametrize("odd", ["plain", "a,b", 'say "b"', "two\nlines"])
def test_quotes_are_needed_if_any_cell_needs_them(tmp_path, odd):
    labels = ["x", "y"] * 10_000 + [odd]
    text = pd.DataFrame({"k": labels}).to_csv(quoting=1)
    assert contents(saved(tmp_path, text)) == {"k": dict(enumerate(labels))}


def test_a_long_file_keeps_equal_cells_equal_however_far_apart(tmp_path):
    n = 60_000
    text = "id,k\n" + "".join(f"c{i},{' ' * (i % 2)}g{i % 20_001} \n" for i in range(n))
    assert (partlat.read(saved(tmp_path, text))["k"].labels == np.arange(n) % 20_001).all()
    with pytest.raises(InputError, match="'c7' is repeated, in rows 9 and 60,002"):
        partlat.read(saved(tmp_path, text + "c7,g1"))
