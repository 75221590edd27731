"""Several files at once, and weights: in Python as in the commands."""

from fractions import Fraction

import numpy as np
import pytest
from samples import advice_in, saved
from sklearn import metrics

import partlat
from partlat import InputError, Partition

pytestmark = pytest.mark.filterwarnings("error::partlat.InputWarning")

TRUTH, LENGTHS = list("xxxyyyzz"), [3, 1, 1, 2, 5, 1, 4, 1]
RUNS = {"run1": [0, 0, 1, 1, 1, 1, 1, 1], "run2": [0, 0, 0, 1, 1, 1, 2, 2], "run3": [0, 1] * 4}


def write(folder, name, header, *columns):
    rows = [header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]
    return saved(folder, "\n".join(rows), name)


@pytest.fixture(autouse=True)
def files(tmp_path):
    write(tmp_path, "truth.csv", "id,truth,length", range(8), TRUTH, LENGTHS)
    write(tmp_path, "plain.csv", "id,truth", range(8), TRUTH)
    for name, labels in RUNS.items():
        write(tmp_path, f"{name}.csv", "id,k", range(7, -1, -1), labels[::-1])
        blocks = (" ".join(map(str, 1 + np.flatnonzero(np.equal(labels, k)))) for k in set(labels))
        saved(tmp_path, "\n".join(blocks), f"{name}.txt")


def ranking(done):
    return [(one["name"], one["measures"]["adjusted_rand"]) for one in done.data["candidates"]]


def expected(suffix):
    scores = {name + suffix: metrics.adjusted_rand_score(TRUTH, k) for name, k in RUNS.items()}
    return [(name, pytest.approx(scores[name])) for name in sorted(scores, key=scores.get)[::-1]]


@pytest.mark.parametrize("runs", ["run1.csv run2.csv run3.csv", "run*.csv", "run[1-3].csv"])
def test_files_are_ranked_and_their_patterns_expanded(run, runs):
    assert ranking(run(f"compare plain.csv {runs} -m adjusted_rand --json")) == expected(".csv")


def test_a_file_s_very_name_is_no_pattern(run, tmp_path):
    (tmp_path / "run2.csv").rename(tmp_path / "run[1].csv")
    assert run("compare plain.csv run[1].csv -m rand --json").data["measures"] == {"rand": 1}
    assert "No such file" in run("compare plain.csv none*.csv", 2).err


def test_a_setting_given_twice_is_for_the_first_file_and_for_the_rest(run):
    line = "compare plain.csv run*.txt -m adjusted_rand --json --format auto --format blocks"
    assert run(line, 2).err.endswith("Pass --shift 0 --shift -1\n")
    assert ranking(run(f"{line} --shift 0 --shift -1")) == expected(".txt")
    assert "given 3 times for 4 files" in run(f"{line} --format blocks", 2).err


def test_read_names_aligns_and_notes(tmp_path):
    found = partlat.read([tmp_path / name for name in ("plain.csv", "run1.csv", "run2.csv")])
    assert list(found) == ["truth", f"{tmp_path / 'run1.csv'}:k", f"{tmp_path / 'run2.csv'}:k"]
    assert [one.labels.tolist() for one in found.values()][1:] == [RUNS["run1"], RUNS["run2"]]
    assert found.notes[0].endswith("plain.csv: 8 rows, a header, ids in 'id'")
    assert found.notes[-1] == "matched the files by id"


def test_shared_and_match(tmp_path):
    paths = [
        saved(tmp_path, f"id,{k}\na,0\nb,0\n{end}", k) for k, end in (("p", "c,1"), ("q", "d,0"))
    ]
    with pytest.raises(InputError, match="shared=True"):
        partlat.read(paths)
    found = partlat.read(paths, shared=True)
    assert found == {"p": Partition("ab"), "q": Partition("ab")}
    assert "kept the 2 shared ids" in found.notes[-1]
    assert partlat.read(paths, match="position") == {"p": Partition("ab|c"), "q": Partition("abc")}


def test_ids_that_barely_overlap_are_not_shared_in_silence(tmp_path):
    other = write(tmp_path, "other.csv", "id,k", [0, *"abcdefg"], TRUTH)
    with pytest.raises(InputError, match="name the elements differently") as caught:
        partlat.read([tmp_path / "plain.csv", other])
    assert "shared" not in str(caught.value).rpartition(".csv")[2]
    with pytest.raises(InputError, match=r"With 1 in common.*match='id'"):
        partlat.read([tmp_path / "plain.csv", other], shared=True)
    assert partlat.read([tmp_path / "plain.csv", other], shared=True, match="id")["k"].n == 1


def test_labels_without_ids_against_named_members_name_the_order(tmp_path):
    paths = [
        saved(tmp_path, "0\n0\n1\n", "k.txt"),
        saved(tmp_path, '[["cy","al"],["bo"]]', "b.json"),
    ]
    with pytest.raises(InputError, match="in doubt: 'al', 'bo', 'cy'"):
        partlat.read(paths)
    assert partlat.read(paths, match="position")["k"].blocks == (("al", "bo"), ("cy",))


def test_stripping_never_merges_ids(tmp_path):
    with pytest.raises(InputError, match="makes two ids 'a'"):
        partlat.read(saved(tmp_path, "id,k\na-1,0\na-2,0\n"), strip="-*")


def test_whole_weights_repeat_the_points(run):
    truth, found = (np.repeat(labels, LENGTHS) for labels in (TRUTH, RUNS["run1"]))
    value = pytest.approx(metrics.adjusted_rand_score(truth, found))
    flags = "--weights length -m adjusted_rand --json"
    assert list(run(f"compare truth.csv run1.csv {flags}").data["measures"].values()) == [value]
    assert list(run(f"compare run1.csv truth.csv {flags}").data["measures"].values()) == [value]
    assert run(f"pairwise truth.csv run1.csv {flags}").data["matrix"][0][1] == value
    assert run(f"compare truth.csv run*.csv {flags} --explain").data["candidate"] == "run2.csv"


def test_fractions_weight_the_measures_that_allow_them(run, tmp_path):
    write(tmp_path, "truth.csv", "id,truth,share", range(8), TRUTH, np.divide(LENGTHS, 8))
    truth, found = (np.repeat(labels, LENGTHS) for labels in (TRUTH, RUNS["run1"]))
    line = "compare truth.csv run1.csv --weights share --json"
    value = pytest.approx(metrics.normalized_mutual_info_score(truth, found))
    assert list(run(f"{line} -m nmi").data["measures"].values()) == [value]
    assert "weighted_vi" in run(line).data["measures"]
    assert "adjusted_rand" in run(f"{line} -m adjusted_rand", 2).err
    assert run("compare truth.csv run*.csv --weights share --json").data["candidate"] == "run2.csv"


def test_weights_follow_their_elements_and_are_exact(tmp_path):
    path = saved(tmp_path, "id;k;w\na;0;0,1\nb;NA;\nc;0;2\n")
    assert partlat.read(path, weights="w", missing="drop").weights == {"a": Fraction(1, 10), "c": 2}
    with pytest.raises(InputError, match="row 3 of 'w' is '', which is not a weight"):
        partlat.read(path, weights="w", missing="singletons")
    with pytest.raises(InputError, match="unknown column of weights 'mass'"):
        partlat.read(path, weights="mass")


def test_a_key_of_several_columns(tmp_path):
    rows = [("ann", 1, 0), ("ann", 2, 0), ("bob", 1, 1), ("bob", 2, 0)]
    paths = [
        write(tmp_path, name, f"patient,visit,{name}", *zip(*ordered, strict=True))
        for name, ordered in (("p", rows), ("q", rows[::-1]))
    ]
    with pytest.raises(InputError, match=r"Pass id=\('patient', 'visit'\)"):
        partlat.read(paths, columns=["p", "q"])
    found = partlat.read(paths, id=("patient", "visit"))
    assert found["p"].blocks == ((("ann", 1), ("ann", 2), ("bob", 2)), (("bob", 1),))
    assert found["p"] == found["q"]


@pytest.mark.parametrize(
    ("first", "second", "n"),
    [
        ("0\n0\n0\n1\n", "k\n0\n1\n1\n", 3),  # the other's length makes a header of the 0
        ("0\n0\n0\n1\n", "k\n0\n1\n1\n1\n", 4),
        ("ann,0\nbob,0\nchris,1\n", "id,k\nchris,0\nann,0\nbob,1\n", 3),
        ("1\n\n1\n2\n", "k\n0\n1\n1\n", 3),  # and nothing of the empty line
    ],
)
def test_one_file_settles_another(tmp_path, first, second, n):
    paths = saved(tmp_path, first, "a.csv"), saved(tmp_path, second, "b.csv")
    with pytest.raises(InputError, match="Pass"):
        partlat.read(paths[0])
    assert [one.n for one in partlat.read(paths).values()] == [n, n]


def test_an_empty_last_line_may_be_a_missing_label_too(tmp_path):
    paths = saved(tmp_path, "1\n\n1\n2\n2\n", "a.txt"), saved(tmp_path, "1\n1\n1\n2\n\n", "b.txt")
    with pytest.raises(InputError, match="empty lines"):
        partlat.read(paths)
    assert set(partlat.read(paths, missing="drop").values()) == {Partition("13|4")}


def test_counts_are_not_taken_for_draws(run, tmp_path):
    write(tmp_path, "cells.csv", "reads,p,q", [9, 7, 5, 3, 8, 6, 4, 9], RUNS["run1"], RUNS["run1"])
    assert advice_in(run("consensus cells.csv", 2).err)[0] == "--columns p,q"
    labels = [row[1] for row in run("consensus cells.csv --columns p,q --csv").rows[1:]]
    assert labels == list(map(str, RUNS["run1"]))


def test_numbered_ids_that_differ_are_not_passed_over(tmp_path):
    paths = [
        write(tmp_path, name, "cluster,patient", [1, 1, 2, 2], ids)
        for name, ids in (("a.csv", [10, 20, 30, 40]), ("b.csv", [30, 90, 80, 70]))
    ]
    with pytest.raises(InputError, match=r"different ids.*match='position'"):
        partlat.read(paths)
    assert len(partlat.read(paths, match="position")) == 2


@pytest.mark.parametrize("first", ["id,batch,p\na,1,x\nb,1,x\nc,2,y\n", "batch,p\n1,x\n1,x\n2,y\n"])
def test_a_shared_column_in_two_orders_stops_whichever_files_have_it(tmp_path, first):
    texts = ["k\n0\n0\n1\n", first, "batch,q\n2,1\n1,0\n1,0\n"]
    paths = [saved(tmp_path, text, f"{i}.csv") for i, text in enumerate(texts)]
    for given in (paths, paths[1:]):
        with pytest.raises(InputError, match="'batch' holds the same values"):
            partlat.read(given, columns=["p", "q"])
    assert partlat.read(paths, columns=["p", "q"], match="position")["q"].labels.tolist() == [
        0,
        1,
        1,
    ]


def test_ids_of_several_columns_can_be_stripped(tmp_path):
    texts = (
        "who,visit,p\nann-1,1,0\nann-1,2,0\nbo-1,1,1\n",
        "who,visit,q\nbo,1,1\nann,1,0\nann,2,0\n",
    )
    paths = [saved(tmp_path, text, f"{i}.csv") for i, text in enumerate(texts)]
    found = partlat.read(paths, id=("who", "visit"), strip=["-1", None])
    assert found["p"] == found["q"] == Partition([[("ann", 1), ("ann", 2)], [("bo", 1)]])
