"""Files and frames as pandas, R and samplers leave them. Expected values are scikit-learn's."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import partlat
from partlat import InputError

pytestmark = pytest.mark.filterwarnings("error")

N = 60
RNG = np.random.default_rng(0)
A = RNG.integers(0, 4, N)
B = np.where(RNG.random(N) < 0.8, A, RNG.integers(0, 5, N))
SHUFFLE = RNG.permutation(N)
NAMES = np.array([f"c{i}" for i in range(N)])
# Numbered from 1 as they first appear, and agreeing too little for that to show the way up.
DRAWS = np.array([pd.factorize(row)[0] + 1 for row in RNG.integers(0, 5, (40, 30))])


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_right(**options):
    found = partlat.read(["a.csv", "b.csv"], **options)
    value = partlat.score(*found.values(), "adjusted_rand")
    assert value == pytest.approx(adjusted_rand_score(A, B))


def assert_draws(found):
    assert [(one.labels + 1).tolist() for one in found.values()] == DRAWS.tolist()


@pytest.mark.parametrize(
    ("ids", "index"), [(NAMES, True), (np.arange(N) + 1000, True), (np.arange(N) + 1000, False)]
)
def test_the_ids_are_the_column_on_which_the_files_agree(ids, index):
    def save(name, labels, order):
        pd.DataFrame({"cluster": labels[order], "patient": ids[order]}).to_csv(name, index=index)

    save("a.csv", A, np.arange(N))
    save("b.csv", B, np.arange(N))
    assert_right()
    save("b.csv", B, SHUFFLE)
    assert_right()


def test_ids_of_one_file_in_a_skipped_column_of_the_other():
    pd.DataFrame({"id": np.arange(N) + 1000, "k": A}).to_csv("a.csv", index=False)
    pd.DataFrame({"k": B[SHUFFLE], "patient": SHUFFLE + 1000}).to_csv("b.csv", index=False)
    assert_right()
    assert_right(id=[None, "patient"])


def test_a_shuffled_index_beside_ids_is_no_prefix_to_strip():
    pd.DataFrame({"id": NAMES[::-1], "k": A}).to_csv("a.csv")
    pd.DataFrame({"id": NAMES[::-1], "k": B}).iloc[SHUFFLE].to_csv("b.csv")
    assert_right()
    assert_right(id=[None, "id"])


@pytest.mark.parametrize(
    "show", [np.ndarray.tolist, list, np.asarray, lambda x: set(NAMES[x].tolist())]
)
def test_named_lists_as_python_prints_them(show):
    for name, labels in (("a.csv", A), ("b.csv", B)):
        with open(name, "w") as file:
            for k in set(labels):
                print(f"Cluster {k}:", show(np.flatnonzero(labels == k)), file=file)
    assert_right(format="blocks")


def test_the_header_of_pandas_above_labels_from_one():
    pd.DataFrame(DRAWS).to_csv("draws.csv", index=False)
    with pytest.raises(InputError, match="header=True"):
        partlat.read("draws.csv", "rows")
    assert_draws(partlat.read("draws.csv", "rows", header=True))


@pytest.mark.parametrize("extras", [False, True])
def test_a_samplers_draws_under_a_header(extras):
    frame = pd.DataFrame(DRAWS, columns=[f"z[{i}]" for i in range(1, 31)])
    if extras:
        frame.insert(0, "alpha", np.linspace(0.1, 0.9, 40))
        frame[".chain"], frame[".iteration"] = np.divmod(np.arange(40), 20)
    frame.to_csv("draws.csv", index=False)
    with pytest.raises(InputError, match=r"40 by 3.*Pass format='rows'"):
        partlat.read("draws.csv")
    found = partlat.read("draws.csv", "rows")
    assert_draws(found)
    assert ("'.chain'" in "".join(found.notes)) == extras


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("draws.parquet", pd.DataFrame.to_parquet),
        ("draws.json", lambda frame, name: frame.to_json(name, orient="records")),
        ("draws.json", lambda frame, name: frame.to_json(name, orient="records", lines=True)),
        ("draws.json", lambda frame, name: frame.to_json(name, orient="index")),
        ("draws.json", pd.DataFrame.to_json),
        (
            "draws.json",
            lambda frame, name: Path(name).write_text(json.dumps(frame.to_dict("list"))),
        ),
    ],
)
def test_a_samplers_draws_in_a_frames_own_format(name, write):
    write(pd.DataFrame(DRAWS, columns=[f"z[{i}]" for i in range(1, 31)]), name)
    with pytest.raises(InputError, match=r"40 by 3.*Pass format='rows'"):
        partlat.read(name)
    assert_draws(partlat.read(name, "rows"))
    assert len(partlat.read(name, "table")) == 30


def test_a_frame_of_counts_is_pointed_to_its_weights():
    pd.DataFrame({"a": A, "b": B}).value_counts().reset_index().to_parquet("cells.parquet")
    with pytest.raises(InputError, match="Pass weights='count'"):
        partlat.read("cells.parquet")
    found = partlat.read("cells.parquet", weights="count")
    weighted = partlat.weighted("rand", found.weights)
    assert partlat.exact(*found.values(), weighted) == partlat.exact(A, B, "rand")


@pytest.mark.parametrize("packing", ["gz", "bz2", "xz"])
def test_a_packed_file_reads_as_the_plain_one(packing):
    pd.Series(A).to_csv(name := f"run.csv.{packing}", index=False, header=False)
    assert partlat.read(name) == {"run": partlat.Partition(A)}
    Path(name).write_bytes(Path(name).read_bytes()[:-9])
    with pytest.raises(InputError, match="not a valid"):
        partlat.read(name)


@pytest.mark.parametrize("orient", ["split", "table"])
def test_json_that_pandas_wraps(orient):
    frame = pd.DataFrame({"a": A, "b": B}, NAMES)
    frame.to_json("frame.json", orient=orient)
    frame.b.to_json("series.json", orient=orient)
    assert partlat.read("frame.json") == {name: partlat.Partition(frame[name]) for name in frame}
    assert partlat.read("series.json") == {"b": partlat.Partition(frame.b)}


def test_one_line_of_json_lines_is_one_record():
    Path("one.jsonl").write_text('{"id": "x", "cluster": 3}\n')
    assert partlat.read("one.jsonl") == {"cluster": partlat.Partition("x")}


def test_labels_against_series_in_several_orders():
    first, second = pd.Series(A, NAMES).iloc[SHUFFLE], pd.Series(B, NAMES)
    with pytest.raises(InputError, match="different orders"):
        partlat.stability([first, second], reference=A)
    named = partlat.stability([first, second], reference=dict(zip(NAMES, A, strict=True)))
    assert named.mean == pytest.approx(partlat.stability([A, B], reference=A).mean)


def test_a_column_of_ids_among_runs():
    frame = pd.DataFrame({"cell": NAMES, "a": A, "b": B})
    with pytest.raises(InputError, match=r"'cell'.*index"):
        partlat.stability(frame)
    assert partlat.stability(frame.set_index("cell")).mean == partlat.stability([A, B]).mean


def test_settings_whose_runs_are_lists_of_sets():
    runs = [[set(np.flatnonzero(x == k).tolist()) for k in set(x)] for x in (A, B)]
    table = partlat.stability({0.5: runs, 1: runs[:1] * 2})
    assert table[0.5].mean == pytest.approx(partlat.stability([A, B]).mean)
    assert table[1].mean == 1


def test_an_unnamed_dendrogram_against_a_reference_with_ids():
    from scipy.cluster.hierarchy import cut_tree, linkage

    tree = linkage(B[:, None] + np.random.default_rng(1).normal(0, 0.1, (N, 1)), "ward")
    chain = partlat.Chain.from_linkage(tree)[:6]
    expected = [1 - adjusted_rand_score(A, cut) for cut in cut_tree(tree, range(1, 7)).T]
    blocks = (np.flatnonzero(np.equal(A, k)).tolist() for k in set(A))
    series = pd.Series(A, NAMES[SHUFFLE])
    for reference in (series, blocks):
        assert chain.distances(reference, "adjusted_rand") == pytest.approx(expected)
    best = chain.closest(series, "adjusted_rand")
    assert partlat.score(series, best, "adjusted_rand") == pytest.approx(1 - min(expected))
    with pytest.raises(InputError, match="to_numpy"):
        chain.distances(pd.Series(A, SHUFFLE + 1))


@pytest.mark.parametrize("gather", [list, set, np.asarray])
def test_lists_of_members_as_groupby_saves_them(gather):
    for name, labels in (("a.csv", A), ("b.csv", B)):
        frame = pd.DataFrame({"cluster": labels, "id": NAMES})
        frame.groupby("cluster")["id"].apply(gather).to_csv(name)
    with pytest.raises(InputError, match="'blocks'"):
        partlat.read(["a.csv", "b.csv"])
    assert_right(format="blocks")


def test_frozensets_as_networkx_gives_them():
    for name, labels in (("a.csv", A), ("b.csv", B)):
        with open(name, "w") as file:
            for k in set(labels):
                print(frozenset(np.flatnonzero(labels == k).tolist()), file=file)
    assert_right(format="blocks")


def test_a_column_for_each_cluster():
    def save(heading):
        for name, labels in (("a.csv", A), ("b.csv", B)):
            columns = {f"{heading}{k}": pd.Series(NAMES[labels == k]) for k in set(labels)}
            pd.DataFrame(columns).to_csv(name, index=False)

    save("K")
    with pytest.raises(InputError, match="header=True"):
        partlat.read(["a.csv", "b.csv"], "blocks")
    assert_right(format="blocks", header=True)
    save("cluster ")
    assert_right(format="blocks")


def test_counts_as_pandas_saves_them():
    def value(**options):
        return partlat.score(*partlat.read("t.csv", "counts", **options).values(), "adjusted_rand")

    expected = pytest.approx(adjusted_rand_score(A, B))
    sizes = pd.DataFrame({"a": A, "b": B}).groupby(["a", "b"]).size()
    for saved in (sizes, sizes.reset_index()):
        saved.to_csv("t.csv")
        assert value() == expected
    pd.crosstab(A + 1, B + 1).to_csv("t.csv", index=False)
    with pytest.raises(InputError, match="header=True"):
        value()
    assert value(header=True) == expected
