"""The corners of the formats that identify themselves."""

import io
import json
import sys
from collections import Counter

import pandas as pd
import pytest
from samples import by_position, contents, saved
from scipy.io import arff

import partlat
from partlat import InputError, Partition

pytestmark = pytest.mark.filterwarnings("error::partlat.InputWarning")

MCL = "(mclheader\nmcltype matrix\ndimensions {}\n)\n{}(mclmatrix\nbegin\n{})\n"
ARFF = "@relation r\n@attribute x numeric\n@attribute k {p,'q r'}\n@data\n"
UC = "{}\t{}\t200\t*\t*\t*\t*\t*\t{}\t*\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '# cline: mcl g.mci "-o" "out"\n'
            + MCL.format("3x2", "(mclrows\n 11 22 33 $\n)\n", "0  11:1\n   33:1 $\n1 22 $\n"),
            [[11, 33], [22]],
        ),
        (
            ">Cluster 0\n0\t9nt, >sp|A.1... at 1:9:1:9/+/99.50%\n1\t9nt, >b... *\n"
            ">Cluster 1\n0\t9nt, >c... *\n",
            [["sp|A.1", "b"], ["c"]],
        ),
        (
            UC.format("C", 0, "a b")
            + UC.format("S", 0, "a b")
            + "H\t0\t200\t99.5\t+\t0\t0\t=\tc d\ta b\n"
            + UC.format("S", 1, "e"),
            [["a b", "c d"], ["e"]],
        ),
        (
            '# path flow name node_id\n1:1 0.4 "a b" 0\n1:2 1e-05 "c" 2\n2:1 0.2 "d" 1\n'
            "*Links undirected\n*Links root 0 0 1 2\n1 2 0.1\n",
            [[0, 2], [1]],
        ),
        ('1:1 0.4 "i" 0 1 1\n2:1 0.4 "i" 3 1 2\n2:2 0.2 "j" 4 2 2\n', [[0], [3, 4]]),
        ("OG0000000: a b\nOG0000001: c\n", [["a", "b"], ["c"]]),
        ("Orthogroup\tM\tR\nOG0000000\ta\t\nOG0000001\t\tb\n", [["a"], ["b"]]),
        ("Orthogroup\tM\tR\nkinases\ta, b\tc\nOG0000001\t\td\n", [list("abc"), ["d"]]),
        ("M\tR\tOrthogroup\na, b\tc\tOG0000000\n\td\tOG0000001\n", [list("abc"), ["d"]]),
        (
            "HOG\tOG\tGene Tree Parent Clade\tM\tR\nN0.HOG0000000\tOG0000000\tn1\ta, b\tc\n"
            "N0.HOG0000001\tOG0000000\tn1\t\td\n",
            [list("abc"), ["d"]],
        ),
        (ARFF + "% note\n0.5,p\n1.5, 'q r' % another\n2.5,p\n", [[1, 3], [2]]),
        (ARFF + "{0 0.5}\n{1 'q r'}\n{}\n{0 2.5, 1 p}\n", [[1, 3, 4], [2]]),
        ("[0, 1, 0.0]", [[1, 3], [2]]),
        ('{"a": "x", "b": "y", "c": "x"}', [["a", "c"], ["b"]]),
        ('{"red": [1, 3], "blue": [2]}', [[1, 3], [2]]),
        ('[{"id": "a", "k": 1}, {"id": "b", "k": 1}]', [["a", "b"]]),
        ('{"a": {"k": 1}, "b": {"k": 1}}', [["a", "b"]]),
        ('{"k": {"a": 1, "b": 1}}', [["a", "b"]]),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_format_shows_itself_whatever_the_file_is_called(tmp_path, text, expected):
    assert list(partlat.read(saved(tmp_path, text, "out")).values()) == [Partition(expected)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g", MCL.format("2x2", "", "0 0 1 $\n1 0 1 $\n"), "not the graph that it read"),
        ("g", MCL.format("3x1", "", "0 0 1 $\n"), "states 3 nodes, but lists 2"),
        ("g", MCL.format("2x1", "", "0 0 1 $\n")[:-3], "a whole"),
        ("g", MCL.format("1x1", "", "0 0 $\n") * 2, "several of MCL's matrices"),
        ("c.clstr", ">Cluster 0\n0\t9aa, >a... *\n1\t9aa, >a... at 90%\n", "-d 0"),
        ("c.clstr", ">Cluster 0\n0\t9aa, >a... *\n1\t9aa, >b", "row 3"),
        ("r.uc", UC.format("S", 0, "a") + UC.format("N", "*", "b"), "row 2 of 'r' is missing"),
        ("r.uc", UC.format("H", 0, "a") + UC.format("H", 1, "a"), "--maxaccepts 1"),
        ("m.tree", '1:1 0.5 "a" 1\n2:1 0.5 "a" 1\n', "if modules overlap"),
        ("m.tree", "(a,(b,c));\n", "no line of an Infomap tree"),
        ("o.tsv", "Orthogroup\tM\tR\nOG0000000\ta, b\tc\nOG0000001\ta\td\n", "in two clusters"),
        ("w.arff", ARFF + "0.5,p\n0.5,?\n", "row 6 of 'k' is missing"),
        ("w.arff", ARFF + "0.5\n", "1 value for 2 attributes"),
        ("w.arff", ARFF + "{7 1}\n", "3 values for 2 attributes"),
        ("w.arff", ARFF + "0.5,p,{3}\n", "has a weight"),
        ("j.json", "[0, null]", "item 2 of 'j' is missing"),
        ("j.json", '{"a": 0, "a": 1}', "the key 'a' is repeated"),
        ("j.json", "[0, [1]]", "stands where a label should"),
        ("j.json", "[0, 1,]", "not a valid JSON"),
        ("j.json", "[[0, 0, 1], [0, 1, 1]]", "format='rows'"),
        ("p.parquet", "id,k\n", "not a valid Parquet"),
        ("a.h5ad", "id,k\n", r"not a valid \.h5ad"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_faults_are_named(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        partlat.read(saved(tmp_path, text, name))


def test_a_table_about_orthogroups_is_a_table(tmp_path):
    path = saved(tmp_path, "Orthogroup\tkind\nOG0000000\tcore\nOG0000001\tcore\n")
    assert contents(path) == {"kind": {"OG0000000": "core", "OG0000001": "core"}}
    path = saved(tmp_path, "gene,Orthogroup\na,OG0000000\nb,OG0000000\nc,OG0000001\n")
    assert partlat.read(path) == {"Orthogroup": Partition("ab|c")}


def test_infomap_s_levels_and_names(tmp_path):
    text = '1:1:1 0.3 "a" 1\n1:2:1 0.3 "b" 2\n1:2:2 0.2 "c" 3\n2:1 0.2 "d" 4\n'
    path = saved(tmp_path, text, "m.tree")
    assert partlat.read(path) == {"m": Partition("123|4")}
    assert partlat.read(path, columns="level 2", id="name") == {"level 2": Partition("a|bc|d")}


def test_arff_agrees_with_scipy(tmp_path):
    text = ARFF + "".join(f"{i / 4},{label}\n" for i, label in enumerate(["p", "'q r'"] * 3))
    labels = [
        label.decode() for label in arff.loadarff(io.StringIO(text.replace("'", '"')))[0]["k"]
    ]
    assert contents(saved(tmp_path, text, "w.arff")) == {"k": by_position(labels)}


def test_json_holds_several_clusterings(tmp_path):
    labels = {"p": [0, 0, 1], "q": [0, 1, 1]}
    expected = [Partition("12|3"), Partition("1|23")]
    assert list(partlat.read(saved(tmp_path, json.dumps(labels), "j.json")).values()) == expected
    rows = saved(tmp_path, json.dumps(list(labels.values())), "j.json")
    assert list(partlat.read(rows, "rows").values()) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Var1,Var2,Freq\n1,1,3\n2,1,0\n1,2,1\n2,2,4\n",
        '"","Var1","Var2","Freq"\n"1","1","1",3\n"2","2","1",0\n"3","1","2",1\n"4","2","2",4\n',
        "  Var1 Var2 Freq\n1    1    1    3\n2    1    2    1\n3    2    2    4\n",
        "Freq,Var2,Var1\n3,1,1\n1,2,1\n4,2,2\n",
        "a,b,count,remark\n-,-,-,-\n1,1,3,ok\n1,2,1,\n2,2,4,ok\n",
        "truth,found,n\n1,1,3\n1,2,1\n2,2,4\n",
        "Var1,Var2,Freq\n1,1,3\n1,2,1\n2,2,4\nSum,1,3\nSum,2,5\n1,Sum,4\n2,Sum,4\nSum,Sum,8\n",
    ],
)
def test_counts_in_the_long_form(tmp_path, text):
    found = contents(saved(tmp_path, text), format="counts")
    cells = Counter(zip(found["rows"].values(), found["columns"].values(), strict=True))
    assert cells == {("1", "1"): 3, ("1", "2"): 1, ("2", "2"): 4}


FRAME = pd.DataFrame(
    {"type": pd.Categorical(list("xxy")), "k": [2**60, 2**60 + 1, 2**60], "depth": [0.5, 1, 2]},
    index=list("abc"),
)
EXPECTED = {"type": Partition("ab|c"), "k": Partition("ac|b")}


def test_parquet(tmp_path):
    path = tmp_path / "cells.parquet"
    for frame in (FRAME, FRAME.rename_axis("cell"), FRAME.reset_index(names="id")):
        frame.to_parquet(path)
        assert partlat.read(path) == partlat.read(io.BytesIO(path.read_bytes())) == EXPECTED
    pytest.importorskip("polars").DataFrame({"k": [2**60, None, 2**60 + 1]}).write_parquet(path)
    assert partlat.read(path, missing="drop") == {"k": Partition("1|3")}


@pytest.mark.filterwarnings("ignore")
def test_h5ad(tmp_path):
    anndata = pytest.importorskip("anndata")
    with pd.option_context("future.infer_string", False):  # which not every anndata can write
        obs = pd.DataFrame(FRAME.to_dict("list"), list("abc"))
        anndata.AnnData(obs=obs).write_h5ad(tmp_path / "cells.h5ad")
    assert partlat.read(tmp_path / "cells.h5ad") == EXPECTED


def test_a_missing_library_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(InputError, match=r"needs h5py.*\[formats]"):
        partlat.read(saved(tmp_path, "", "cells.h5ad"))


def write_frame(frame, path):
    if path.suffix != ".h5ad":
        return frame.to_parquet(path)
    with pd.option_context("future.infer_string", False):
        anndata = pytest.importorskip("anndata")
        obs = pd.DataFrame(frame.to_dict("list"), list(map(str, frame.index)))
        return anndata.AnnData(obs=obs).write_h5ad(path)


def test_an_index_that_repeats_is_no_clustering(tmp_path):
    pd.concat([FRAME, FRAME]).rename_axis("cell").to_parquet(path := tmp_path / "twice.parquet")
    assert partlat.read(path) == {"type": Partition("1245|36"), "k": Partition("1346|25")}


def test_a_column_of_lists_is_skipped(tmp_path):
    FRAME.assign(genes=[[1], [2, 3], []]).to_parquet(path := tmp_path / "lists.parquet")
    assert partlat.read(path) == EXPECTED
    with pytest.raises(InputError, match="'genes' holds lists"):
        partlat.read(path, columns="genes")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", [".parquet", ".h5ad"])
def test_typed_labels_are_not_read_as_text(tmp_path, suffix):
    labels = ["NA", "1.1", "1.10", " NA", "1.1", "NA"]
    write_frame(pd.DataFrame({"k": labels}, list("abcdef")), path := tmp_path / f"a{suffix}")
    assert contents(path) == {"k": dict(zip("abcdef", labels, strict=True))}


@pytest.mark.filterwarnings("ignore")
def test_h5ad_files_are_matched_by_their_cells(tmp_path):
    frame = pd.DataFrame({"p": [0, 0, 1, 1, 2], "q": [0, 1, 1, 2, 2]}, list("abcde"))
    write_frame(frame[["p"]], one := tmp_path / "one.h5ad")
    write_frame(frame[["q"]].iloc[[3, 0, 4, 2, 1]], two := tmp_path / "two.h5ad")
    assert partlat.read([one, two]) == {"p": Partition("ab|cd|e"), "q": Partition("a|bc|de")}


def test_arrow(tmp_path):
    FRAME.reset_index(names="id").to_feather(path := tmp_path / "cells.feather")
    assert partlat.read(path) == EXPECTED


def test_two_species_may_have_a_gene_of_one_name(tmp_path):
    text = "Orthogroup\tM\tR\nOG0000000\tg1, g2\tg3\nOG0000001\tg4\tg1\n"
    expected = Partition([["M|g1", "g2", "g3"], ["g4", "R|g1"]])
    assert partlat.read(saved(tmp_path, text, "o.tsv")) == {"o": expected}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "m_states.tree",
            '# path flow name state_id node_id layer_id\n1:1 0.3 "i" 0 1 1\n1:2 0.2 "j" 1 2 1\n'
            '2:1 0.3 "i" 2 1 2\n2:2 0.2 "k" 3 3 2\n',
        ),
        (
            "m_states.clu",
            "# v2.7.1\n# module level 1\n# state_id module flow node_id layer_id\n"
            "0 1 0.3 1 1\n1 1 0.2 2 1\n2 2 0.3 1 2\n3 2 0.2 3 2\n",
        ),
    ],
)
def test_infomap_s_states(tmp_path, name, text):
    assert list(partlat.read(saved(tmp_path, text, name)).values()) == [Partition("01|23")]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split"])
def test_long_integers_beside_a_null_stay_apart_in_json(tmp_path, orient):
    frame = pd.DataFrame({"k": [2**60, None, 2**60 + 1, 2**60]}, dtype=object)
    path = saved(tmp_path, frame.to_json(orient=orient), "j.json")
    assert partlat.read(path, missing="drop")["k"].labels.tolist() == [0, 1, 0]


def test_an_index_of_two_levels_in_json_holds_the_ids(tmp_path):
    series = pd.Series([0, 0, 1], pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]))
    path = saved(tmp_path, series.to_frame("k").to_json(orient="split"), "j.json")
    assert contents(path) == {"k": {("a", 1): "0", ("a", 2): "0", ("b", 1): "1"}}


def test_row_names_that_pandas_read_as_a_column_are_the_ids(tmp_path):
    FRAME.reset_index(names="Unnamed: 0").to_parquet(path := tmp_path / "cells.parquet")
    assert partlat.read(path) == EXPECTED
