"""A table that may hold something other than a clustering in each column stops."""

import json

import numpy as np
import pandas as pd
import pytest
from samples import advice_in, contents, saved
from sklearn.metrics import adjusted_rand_score

import partlat
from partlat import InputError, Partition

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(1)
A, B = RNG.integers(0, 8, 90), RNG.integers(0, 2, 90)
IDS, SHUFFLE = np.array([f"s{i}" for i in range(90)]), RNG.permutation(90)
VALUE = pytest.approx(adjusted_rand_score(A, B))


def value(run, arguments):
    return run(f"compare {arguments} -m adjusted_rand --json").data["measures"]["adjusted_rand"]


@pytest.mark.parametrize("names", [np.arange(8), np.array(list("abcdefgh"))])
def test_a_tall_confusion_matrix(run, names):
    pd.crosstab(pd.Series(names[A], name="site"), names[B]).to_csv("t.csv")
    message = run("compare t.csv", 2).err
    assert "--format counts" in message
    assert value(run, "t.csv --format counts --header") == VALUE


def test_a_count_before_two_labels_is_no_matrix(run, tmp_path):
    sizes = pd.DataFrame({"a": A, "b": B}).groupby(["a", "b"]).size()
    lines = "".join(f"{count:7} {a} {b}\n" for (a, b), count in sizes.items())
    saved(tmp_path, lines, "t.txt")
    assert "'count a b'" in run("compare t.txt --format counts", 2).err
    saved(tmp_path, "count a b\n" + lines, "t.txt")
    assert value(run, "t.txt --format counts") == VALUE


@pytest.mark.parametrize("labels", [A, B])
@pytest.mark.parametrize("dtype", [bool, int, float])
def test_one_hot_columns(tmp_path, labels, dtype):
    frame = pd.get_dummies(pd.Series(labels, IDS), "k", dtype=dtype)
    with pytest.raises(InputError, match="mark the members"):
        partlat.read(path := saved(tmp_path, frame.to_csv()))
    assert partlat.read(path, "table")["k_1"] == Partition(frame.k_1.astype(int))


@pytest.mark.parametrize("suffix", [".csv", ".json"])
def test_runs_that_outnumber_their_named_elements(tmp_path, suffix):
    draws = pd.DataFrame(A.reshape(18, 5), [f"run{i}" for i in range(18)], list("vwxyz"))
    text = draws.to_csv() if suffix == ".csv" else json.dumps(draws.to_dict("index"))
    with pytest.raises(InputError, match="either way"):
        partlat.read(path := saved(tmp_path, text, f"draws{suffix}"))
    assert partlat.read(path, "rows") == {name: Partition(row) for name, row in draws.iterrows()}


@pytest.mark.parametrize("index", [False, True])
def test_a_repeated_id_under_an_unusual_heading(tmp_path, index):
    frame = pd.DataFrame({"probe": [*IDS[:-1], "s3"], "k": A})
    with pytest.raises(InputError, match="id 's3' is repeated"):
        partlat.read(path := saved(tmp_path, frame.to_csv(index=index)))
    assert partlat.read(path, id=False)["probe"] == Partition(frame.probe)


def test_ids_with_a_repeat_are_not_passed_over_for_the_rows_order(run):
    ids = np.array([*IDS[:-1], "s3"])
    pd.DataFrame({"k": A, "probe": IDS}).to_csv("a.csv", index=False)
    pd.DataFrame({"k": B, "probe": ids}).iloc[SHUFFLE].to_csv("b.csv", index=False)
    assert "'probe'" in run("compare a.csv b.csv --reference k --candidate k", 2).err


def test_an_index_that_was_saved_twice_is_still_row_numbers(run):
    for name, labels, order in (("a.csv", A, np.arange(90)), ("b.csv", B, SHUFFLE)):
        pd.DataFrame({"probe": IDS[order], "k": labels[order]}).to_csv(name)
        pd.read_csv(name).to_csv(name)
    assert value(run, "a.csv b.csv") == VALUE


def test_two_tables_side_by_side_in_two_orders(run, tmp_path):
    rows = zip(IDS, A, IDS[SHUFFLE], B[SHUFFLE], strict=True)
    saved(tmp_path, "doc,p,doc,q\n" + "".join(",".join(map(str, r)) + "\n" for r in rows), "t.csv")
    assert "same ids in two orders" in run("compare t.csv --reference p --candidate q", 2).err


def test_a_file_that_is_one_row_too_long_is_asked_about_its_header(run):
    np.savetxt("a.txt", A, "%d")
    pd.Series(B).to_csv("b.txt", index=False)
    assert value(run, "a.txt b.txt " + advice_in(run("compare a.txt b.txt", 2).err)[0]) == VALUE


@pytest.mark.parametrize("word", ["NULL", "None", "\\N", "?"])
def test_a_word_for_no_value_among_numbers_is_missing(tmp_path, word):
    path = saved(tmp_path, f"id,k\na1,1\na2,{word}\na3,{word}\na4,1\n")
    with pytest.raises(InputError, match="row 3 of 'k' is missing"):
        partlat.read(path)
    assert contents(path, missing="drop") == {"k": {"a1": "1", "a4": "1"}}


@pytest.mark.parametrize(
    ("separator", "id", "label"),
    [
        ("\t", "sp|P{}|HUMAN", "k__A;p__{};c__B"),
        (",", "gi|{}|ref", "naive CD4 T {}"),
        ("\t", "seq{};size=3;", "a,{}"),
        (";", "{},5", "x, {}"),
        (" ", "chr1:{}", "GO:{}"),
        (":", "s{}", "cluster {}"),
    ],
)
def test_other_marks_in_ids_and_labels_are_not_separators(tmp_path, separator, id, label):
    expected = {id.format(i): label.format(k) for i, k in enumerate(A)}
    text = "".join(f"{i}{separator}{k}\n" for i, k in expected.items())
    assert contents(saved(tmp_path, text), id=1) == {"sample": expected}


def test_semicolons_and_commas_on_every_line_stop(tmp_path):
    path = saved(tmp_path, "o1,A;b\no2,A;b\no3,A;c\n")
    with pytest.raises(InputError, match=r"separator='semicolon'.*separator='comma'"):
        partlat.read(path)
    assert contents(path, separator="comma") == {"sample": {"o1": "A;b", "o2": "A;b", "o3": "A;c"}}


@pytest.mark.parametrize(
    "text",
    [
        "Cluster -1: s1, s2\nCluster 0: s3\nCluster 1: s4, s5, s6\n",
        "My clusters\n\nCluster 1:\ns1\ns2\n\nCluster 2:\ns3\n\nCluster 3:\ns4\ns5\ns6\n",
        "Modularity: 0.42\nCluster 1: s1 s2\nCluster 2: s3\nCluster 3: s4 s5\n s6\n",
        ">cluster_0\ns1\ns2\n>cluster_1\ns3\n>cluster_2\ns4\ns5\ns6\n",
        "#1: s1 s2\n#2: s3\n#3: s4 s5 s6\n",
        "Noise: s3\nCluster 1: s1 s2\nCluster 2: s4 s5 s6\n",
        "Clusters found\ns1 s2\ns3\ns4 s5 s6\n",
        "Results\nrun of Monday\n\ns1,s2\ns3\ns4,s5,s6\n\nSource: our survey\n",
        "s4,s5,s6,Remarks\ns1,s2,,checked\ns3,,,\n",
    ],
)
def test_names_titles_and_remarks_are_no_members(tmp_path, text):
    found = partlat.read(saved(tmp_path, text), "blocks")
    assert found == {"sample": Partition("s1,s2|s3|s4,s5,s6")}


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("denovo0 s1 s2\ndenovo1 s3\ndenovo2 s4 s5 s6\n", {"id": 1}),
        ("big,small,other\ns4,s1,s3\ns5,s2,\ns6,,\n", {"header": True}),
        ("s1 s2\ns3\ns4 s5 s6\nfinished\n", {"totals": True}),
    ],
)
def test_words_that_may_be_members_stop(tmp_path, text, option):
    with pytest.raises(InputError, match=f"{next(iter(option))}="):
        partlat.read(path := saved(tmp_path, text), "blocks")
    assert partlat.read(path, "blocks", **option) == {"sample": Partition("s1,s2|s3|s4,s5,s6")}


@pytest.mark.parametrize(
    "blocks",
    [
        [["ACTB", "ZNF4", "STAT3"], ["ZNF10"], ["ZNF7"], ["MTOR", "TP53", "SOX2"]],
        [["c3c676a"], ["d909ccd", "b235c12"], ["63da200"], ["2b4acc5", "724e111"]],
        [["s1", "s2"], ["s3", "s4"], ["s5"], ["blank", "s6", "s7"]],
    ],
)
def test_members_of_several_kinds_are_no_title_or_note(tmp_path, blocks):
    path = saved(tmp_path, "\n".join(map("\t".join, blocks)))
    assert partlat.read(path, "blocks") == {"sample": Partition(blocks)}
