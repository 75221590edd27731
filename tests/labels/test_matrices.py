"""A matrix that is not a clustering in each row stops, and each call that the error gives works."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import rand_score

import partlat
from partlat import InputError, Partition
from partlat.lattice.labels.matrices import marks_members, seems_transposed

pytestmark = pytest.mark.filterwarnings("error")

LABELS = np.array([2, 0, 0, 1, 1, 1, 2, 2, 0, 1])
HOT = np.eye(3, dtype=int)[LABELS]
TOGETHER = LABELS[:, None] == LABELS
CALLS = [
    partlat.consensus,
    partlat.credible_ball,
    partlat.pairwise,
    partlat.stability,
    lambda x: partlat.rank(LABELS, x),
]


def advised(call, x):
    """The value of each call that the error gives."""
    with pytest.raises(InputError) as error:
        call(x)
    codes = [code for code in re.findall("`(.+?)`", str(error.value)) if code != "x"]
    return [
        eval(code, {"x": x, "np": np, "scipy": scipy, "Partition": Partition}) for code in codes
    ]


@pytest.fixture(params=["array", "lists", "sparse", "pandas", "polars", "pyarrow", "records"])
def carry(request):
    """What holds a matrix's rows as its clusterings."""
    if request.param in ("array", "lists", "sparse"):
        kinds = {"array": np.array, "lists": np.ndarray.tolist, "sparse": scipy.sparse.csr_matrix}
        return kinds[request.param]
    if request.param == "records":
        return np.rec.fromarrays
    library = pytest.importorskip(request.param)
    make = library.table if request.param == "pyarrow" else library.DataFrame
    return lambda rows: make({f"run {k}": row for k, row in enumerate(rows)})


@pytest.mark.parametrize(
    "matrix",
    [HOT, HOT.T, HOT * 1.0, HOT[:, 1:], np.eye(5)[LABELS], TOGETHER, TOGETHER - np.eye(10)],
)
def test_marks_of_one_clustering_are_no_draws(matrix, carry):
    labels, rows = advised(partlat.pairwise, carry(matrix))
    assert rand_score(labels, LABELS) == 1
    assert partlat.pairwise(rows, "rand")[0, 2] == pytest.approx(rand_score(matrix[0], matrix[2]))


@pytest.mark.parametrize("call", [*CALLS, Partition])
@pytest.mark.parametrize("matrix", [HOT, TOGETHER, scipy.sparse.csr_array(HOT)])
def test_every_function_gives_the_call_for_the_labels(call, matrix):
    assert Partition(advised(call, matrix)[0]) == Partition(LABELS)


def test_other_forms_of_one_clustering_are_no_draws():
    assert Partition(advised(partlat.consensus, pd.get_dummies(LABELS))[0]) == Partition(LABELS)
    assert Partition(advised(partlat.consensus, LABELS[:, None])[0]) == Partition(LABELS)
    assert advised(partlat.consensus, [[1, 4], [2, 3]])[0] == Partition("14|23")
    with pytest.raises(InputError, match="symmetric"):
        partlat.consensus(3 * TOGETHER + 2 * np.equal.outer(LABELS > 0, LABELS > 0))


@pytest.mark.parametrize(
    "draws", [[[0, 0, 1, 1], [1, 1, 0, 0]], [[0, 0, 0, 1]] * 9, [[1] * 4] * 4, [[0] * 4] * 4]
)
def test_draws_of_zeros_and_ones_are_quiet(draws):
    assert not marks_members(np.array(draws))
    assert partlat.consensus(np.array(draws)).partition == Partition(draws[0])


@pytest.fixture(scope="module")
def runs():
    points, _ = make_blobs(60, centers=4, random_state=0)
    return np.array([KMeans(4, n_init=1, random_state=k).fit_predict(points) for k in range(5)])


def test_a_transposed_matrix_stops(runs, carry):
    assert partlat.pairwise(carry(runs)).shape == (5, 5)
    for meant, given in zip((runs, runs.T), advised(partlat.pairwise, carry(runs.T)), strict=True):
        assert partlat.pairwise(given, "rand")[0].tolist() == pytest.approx(
            [rand_score(meant[0], row) for row in meant]
        )


@pytest.mark.parametrize("call", CALLS)
def test_every_function_stops_at_a_transposed_matrix(call, runs):
    for matrix in (runs.T, runs.T + 1, runs.T.astype(str), runs.T.astype(object), runs[:2].T):
        with pytest.raises(InputError, match=r"look like \d clusterings of 60 points"):
            call(matrix)


@pytest.mark.parametrize("seed", range(3))
def test_draws_are_quiet_however_their_clusters_are_numbered(seed):
    random = np.random.default_rng(seed)
    for count, n, k, noise in itertools.product((40, 1000), (8, 50), (3, 5), (0, 0.1, 1)):
        moved = random.random((count, n)) < noise
        draws = np.where(moved, random.integers(k + 1, size=(count, n)), np.arange(n) % k)
        switched = [random.permutation(size)[draws] for size in (k + 1, 20)]
        for size in (k + 1, 20):
            names = random.permuted(np.tile(np.arange(size), (count, 1)), axis=1)
            switched.append(np.take_along_axis(names, draws, axis=1))
        for matrix in (draws, draws + 1, draws + 9 * np.arange(count)[:, None], *switched):
            assert not seems_transposed(matrix)
            assert not marks_members(matrix)


def test_a_whole_lattice_and_a_sample_of_it_are_quiet():
    labels = partlat.Lattice(8).labels
    sample = labels[np.random.default_rng(0).integers(len(labels), size=10_000)]
    assert not any(map(seems_transposed, (labels, sample, sample + 1)))


def test_a_polars_frame_with_default_names_could_lie_either_way():
    frame = pytest.importorskip("polars").DataFrame(np.array([[0, 0, 1, 1]] * 3))
    with pytest.raises(InputError, match="either way"):
        partlat.consensus(frame)


def test_a_column_of_ids_stops_in_any_frame(carry):
    frame = carry(np.array([LABELS, LABELS, np.arange(10)]))
    if isinstance(frame, list) or getattr(frame, "shape", None) == (3, 10):
        assert partlat.consensus(frame).loss > 0  # a matrix has no column of ids
        return
    without, whole = advised(partlat.consensus, frame)
    assert partlat.consensus(without).loss == 0 < partlat.consensus(whole).loss


def test_a_frame_with_a_row_for_each_point_in_each_run_stops():
    runs = [pd.DataFrame({"run": k, "point": range(10), "label": LABELS}) for k in range(3)]
    long = pd.concat(runs, ignore_index=True)
    with pytest.raises(InputError, match="pivot"):
        partlat.consensus(long)
    wide = long.pivot(index="point", columns="run", values="label").add_prefix("run ")
    assert partlat.consensus(wide).partition == Partition(LABELS)
