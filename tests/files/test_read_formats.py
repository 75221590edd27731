import io
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from samples import by_position, contents, saved

import partlat
from partlat import InputError, Partition, TooLargeError


def npy(array, **options):
    data = io.BytesIO()
    np.save(data, array, **options)
    return data.getvalue()


@pytest.mark.parametrize(
    ("text", "names", "elements"),
    [
        ("1,1,2,3\n1,2,2,2\n", ["row 1", "row 2"], (1, 2, 3, 4)),
        ("# draws\n1 1 2 3\r\n\r\n1 2 2 2", ["row 1", "row 2"], (1, 2, 3, 4)),
        ("My draws,,,\n,,,\n1,1,2,3\n1,2,2,2\n", ["row 1", "row 2"], (1, 2, 3, 4)),
        ("a,a,b,c\nx,y,y,y\n", ["row 1", "row 2"], (1, 2, 3, 4)),
        ("a;b;c;d\n1;1;2;3\n1;2;2;2\n", ["row 1", "row 2"], tuple("abcd")),
        ("a,b,c,d,name\n1,1,2,3,p\n1,2,2,2,q\n", ["p", "q"], tuple("abcd")),
        ("p,1,1,2,3\nq,1,2,2,2\nTotal,2,3,4,5\n", ["p", "q"], (1, 2, 3, 4)),
        ("ward,1,1,2,3\nsingle,1,2,2,2\n", ["ward", "single"], (1, 2, 3, 4)),
        (",0,1,2,3\n0,1,1,2,3\n1,1,2,2,2\n", ["0", "1"], (0, 1, 2, 3)),
        ('"a" "b" "c" "d"\n"1" 1 1 2 3\n"2" 1 2 2 2\n', ["1", "2"], tuple("abcd")),
        ("draw,a,b,c,d\n1,1,1,2,3\n2,1,2,2,2\n", ["1", "2"], tuple("abcd")),
    ],
)
def test_rows(tmp_path, text, names, elements):
    found = partlat.read(saved(tmp_path, text), format="rows")
    assert list(found) == names
    assert [p.labels.tolist() for p in found.values()] == [[0, 0, 1, 2], [0, 1, 1, 1]]
    assert {tuple(p.elements) for p in found.values()} == {elements}


@pytest.mark.parametrize(
    "text",
    [
        "10\t2\t3\n7\n4\t1\n",
        "10 2  3 \r\n7\r\n\r\n4 1",
        "10 2\t3\n7\n4 1\n",
        "10,2,3\n7,,\n4,1,\n",
        "10; 2; 3\n7\n4; 1\n",
        "# communities, by size\n7\n10 2 3\n4 1\n",
        "My three clusters\n\n10\t2\t3\n7\n4\t1\n",
        "red: 10 2 3\nblue: 7\ngreen: 4 1\n",
        "circle0\t10\t2\t3\ncircle1\t7\ncircle2\t4\t1\n",
        "[10, 2, 3]\n[7]\n[4, 1]\n",
    ],
)
def test_blocks(tmp_path, text):
    (found,) = partlat.read(saved(tmp_path, text), format="blocks").values()
    assert found.blocks == ((1, 4), (2, 3, 10), (7,))


def test_members_may_hold_spaces_where_tabs_separate_them(tmp_path):
    path = saved(tmp_path, "Ann Lee\tBo\nCy Young\nDi Ross\nEd Wood\n")
    expected = {"Ann Lee": "1", "Bo": "1", "Cy Young": "2", "Di Ross": "3", "Ed Wood": "4"}
    assert contents(path, format="blocks") == {"sample": expected}


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 3\n1\n2\n1\n",
        "% a comment\r\n%another\r\n*vertices   3\r\n  1\r\n  2\r\n\r\n  1\r\n",
        "*Partition gender\n*Vertices 3\n1\n2\n1",
        "*Vertices\t3\n1\n2\n1",
        "1\n2\n1\n",
    ],
)
def test_pajek(tmp_path, text):
    assert contents(saved(tmp_path, text, "net.CLU")) == {"net": by_position("1 2 1")}


def test_infomap_s_clu_is_a_table(tmp_path):
    text = "# v2.7\n# codelength 2.3 bits\n# node_id module flow\n2 1 0.4\n1 1 0.35\n3 2 0.25\n"
    assert contents(saved(tmp_path, text, "net.clu")) == {"module": {2: "1", 1: "1", 3: "2"}}


@pytest.mark.parametrize(
    ("array", "labels"),
    [
        (np.array([0, -1, 0], np.int8), "0 -1 0"),
        (np.array([255, 0, 255], np.uint8), "255 0 255"),
        (np.array([2**63, 1, 2**63], ">u8"), f"{2**63} 1 {2**63}"),
        (np.array([[1.0], [2.0], [1.0]]), "1 2 1"),
        (np.array(["a", "NA", "a"]), "a NA a"),
        (np.array([b"a", b"b", b"a"]), "a b a"),
        (np.array([True, False, True]), "True False True"),
    ],
)
def test_npy_vectors(tmp_path, array, labels):
    assert contents(saved(tmp_path, npy(array), "k.npy")) == {"k": by_position(labels)}


def test_npy_matrices(tmp_path):
    path = saved(tmp_path, npy(np.asfortranarray([[0, 0, 1], [0, 1, 1]])), "draws.npy")
    assert partlat.read(path) == {"row 1": Partition("12|3"), "row 2": Partition("1|23")}
    assert partlat.read(path, format="table", columns=2) == {"column 2": Partition("1|2")}


def test_npy_is_never_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    path = saved(tmp_path, npy(np.array([Trap()]), allow_pickle=True), "k.npy")
    with pytest.raises(InputError, match="never unpickled"):
        partlat.read(path)
    assert not (tmp_path / "sprung").exists()


CROSSTAB = pd.DataFrame([[70, 2, 0], [52, 12, 1000]]).rename_axis(index="true", columns="found")


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("70,2,0\n52,12,1000\n", "12", "123"),
        ("[[  70    2    0]\n [  52   12 1000]]\n", "12", "123"),
        ("[[70, 2, 0],\n [52, 12, 1000]]\n", "12", "123"),
        ('My table\n\n70.0,2,-\n52,12,"1,000"\n', "12", "123"),
        ("x,y,z,class\n70,2,0,a\n52,12,1000,b\n", "ab", "xyz"),
        ("class,x,y,z\n,-,-,-\na,70,2,0\nb,52,12,1000\n", "ab", "xyz"),
        ("a,70,2,0\nb,52,12,1000\n", "ab", "123"),
        ("x,y,z\n70,2,0\n52,12,1000\n", "12", "xyz"),
        (",x,y,z\na,70,2,\nb,52,12,1000\n", "ab", "xyz"),
        ("Table 2;;;\n;Found;;\nclass;x;y;z\na;70;2;0\nb;52;12;1 000\n", "ab", "xyz"),
        ("   x  y    z\na 70  2    0\nb 52 12 1000\n", "ab", "xyz"),
        ("   4  5    6\n7 70  2    0\n8 52 12 1000\n", "78", "456"),
        (CROSSTAB.to_csv(), "01", "012"),
        (CROSSTAB.to_string(), "01", "012"),
        (",x,y,z,Total\na,70,2,0,72\nb,52,12,1000,1064\nTotal,122,14,1000,1136\n", "ab", "xyz"),
        (",x,y,z,\na,70,2,0,72\nb,52,12,1000,1064\nSum,122,14,1000,\n", "ab", "xyz"),
        ("k,1,2,3,All\na,70,2,0,72\nb,52,12,1000,1064\n", "ab", "123"),
        ("k,1,2,3\n5,70,2,0\n6,52,12,1000\nAll,122,14,1000\n", "56", "123"),
    ],
)
def test_counts(tmp_path, text, rows, columns):
    found = contents(saved(tmp_path, text), format="counts")
    (a, b), (x, y, z) = rows, columns
    cells = Counter(zip(found["rows"].values(), found["columns"].values(), strict=True))
    assert cells == {(a, x): 70, (a, y): 2, (b, x): 52, (b, y): 12, (b, z): 1000}


def test_a_last_row_that_happens_to_add_up_is_settled_by_an_option(tmp_path):
    path = saved(tmp_path, "1,2\n3,1\n4,3\n")
    with pytest.raises(InputError, match="totals=True"):
        partlat.read(path, format="counts")
    assert partlat.read(path, format="counts", totals=True)["rows"].n == 7
    assert partlat.read(path, format="counts", totals=False)["rows"].n == 14


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("rows", "1,1,2\n1,2\n1,2,2\n", "row 2 has 2 cells"),
        ("rows", "1,1,2\n1,NA,2\n", "column 2 of 'row 2' is missing"),
        ("rows", "a,b,a\n1,1,2\n", "repeats one"),
        ("rows", "1,1,2\n2,1,1\n3,1,2\n4,2,2\n", "may name the rows"),
        ("blocks", "1 2\n3\n4 2\n", "element '2' is in two clusters, rows 1 and 3"),
        ("blocks", "a b a\nc\n", "element 'a' is twice in row 1"),
        ("blocks", "third run\n1 2\n3\n", "may be a title"),
        ("pajek", "*Vertices 4\n1\n2\n1\n", "says \\*Vertices 4, but has 3 labels"),
        ("pajek", "*Vertices 0\n", "it is empty"),
        ("npy", npy([1.25, 2.25]), "look like measurements"),
        ("npy", npy([1, np.nan]), "position 1 of 'sample' is missing"),
        ("npy", npy(np.zeros((2, 2, 2))), "vector or a matrix"),
        ("npy", npy([]), "vector or a matrix"),
        ("npy", npy([1, 2, 3])[:-4], "not a valid"),
        ("npy", "1,2,3", "not a valid"),
        (None, npy(np.zeros((50, 2))), "format='table'"),
        ("counts", "0.5,0.25\n0,0.25\n", "'0.5', in row 1 and column 1, is not a count"),
        ("counts", "1;2\n3;1.000\n", "'1.000', in row 2 and column 2"),
        ("counts", "1,-2\n3,4\n", "'-2'"),
        ("counts", "1,2,9\n3,4\n5,6,7\n", "row 2 has 2 cells, in a table of 3"),
        ("counts", "NaN,2,5\n52,12,8\n3,40,9\n", "may be a header"),
        ("counts", ",x,y,z\na,n/a,2,5\nb,52,12,8\n", "'n/a', in row 2 and column 2"),
        ("counts", "0,0\n0,0\n", "add up to 0"),
        (
            "counts",
            ",x,y\na,1,2\nb,3,4\nTotal,4,7\n",
            "row 4 and column 3 is 7, but .* add up to 6",
        ),
        ("counts", ",x,y,Sum\na,1,2,4\nb,3,4,7\n", "row 2 and column 4 is 4, but .* add up to 3"),
        ("counts", "70,2,72\n52,12,65\n122,14,136\n", "totals"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_faults_are_named(tmp_path, format, content, message):
    with pytest.raises(InputError, match=message):
        partlat.read(saved(tmp_path, content), format=format)


def test_huge_counts_are_refused_before_they_become_points(tmp_path):
    for text in ("1,2\n3," + "9" * 25, "90000000,1\n2,90000000\n"):
        with pytest.raises(TooLargeError, match="100,000,000"):
            partlat.read(saved(tmp_path, text), format="counts")


def test_the_column_that_names_the_rows_of_counts_may_stand_anywhere(tmp_path):
    found = contents(saved(tmp_path, "x,y,k\n7,2,5\n4,12,6\n"), format="counts", id="k")
    cells = Counter(zip(found["rows"].values(), found["columns"].values(), strict=True))
    assert cells == {("5", "x"): 7, ("5", "y"): 2, ("6", "x"): 4, ("6", "y"): 12}


def test_a_cluster_in_lines_of_counts_may_be_called_all(tmp_path):
    path = saved(tmp_path, "a,b,count\nAll,1,4\nx,1,3\nx,2,9\n")
    with pytest.raises(InputError, match=r"is 4, but .* add up to 3.*totals=False"):
        partlat.read(path, "counts")
    assert partlat.read(path, "counts", totals=False)["rows"].n == 16


def test_a_footnote_under_named_clusters_is_no_member(tmp_path):
    path = saved(tmp_path, "Cluster 1: Al, Bo\nCluster 2: Cy, Di\nCluster 3: Ed\n\nMade by me\n")
    with pytest.raises(InputError, match="totals=True"):
        partlat.read(path, "blocks")
    expected = Partition([["Al", "Bo"], ["Cy", "Di"], ["Ed"]])
    assert partlat.read(path, "blocks", totals=True) == {"sample": expected}


def test_a_title_below_the_first_cluster_is_questioned(tmp_path):
    path = saved(tmp_path, "c1\tc2\nOthers\nc3\tc4\nc5\nc6\n")
    with pytest.raises(InputError, match=r"row 2, 'Others', may be a title.*skip=0"):
        partlat.read(path, "blocks")
    assert len(partlat.read(path, "blocks", skip=0)["sample"]) == 5


def test_only_the_first_word_can_name_a_block(tmp_path):
    with pytest.raises(InputError, match="first word"):
        partlat.read(saved(tmp_path, "a b red\nc d blue\n"), "blocks", id=3)


def test_the_advice_on_a_second_title_skips_both(tmp_path):
    path = saved(tmp_path, "My clusters\nthird run\n1 2\n3\n4 5\n6\n")
    with pytest.raises(InputError, match="skip=2 if so"):
        partlat.read(path, "blocks")
    assert partlat.read(path, "blocks", skip=2) == {"sample": Partition("12|3|45|6")}
