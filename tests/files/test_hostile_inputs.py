"""Inputs that have broken other tools."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from samples import saved

import partlat
from partlat import InputError, Lattice, Partition, exact, score


@pytest.mark.parametrize("dtype", [np.int64, np.int32])
def test_products_of_pair_counts_do_not_overflow(dtype):
    i = np.arange(200_000, dtype=dtype)
    a, b = i % 2, i // 100_000
    assert score(a, b, "adjusted_rand") == pytest.approx(-1 / 199_998, rel=1e-12, abs=0)
    assert exact(a, b, "adjusted_rand") == Fraction(-1, 199_998)
    assert score(a, b, "vi", base=2) == pytest.approx(2, rel=1e-14)
    assert score(a, b, "mirkin_raw") == 20_000_000_000


def test_the_same_counts_do_not_overflow_from_a_file(tmp_path):
    path = saved(tmp_path, "50000,50000\n50000,50000\n")
    found = partlat.compare(*partlat.read(path, format="counts").values())
    assert found["mirkin_raw"] == 20_000_000_000
    assert found["adjusted_rand"] == pytest.approx(-1 / 199_998, rel=1e-12, abs=0)


def test_many_clusters_on_both_sides_take_linear_memory():
    i = np.arange(100_000)
    score(i[:1000], i[:1000] // 2, "classification_error")  # loads what it needs
    tracemalloc.start()
    try:
        values = [score(i, i // 2, m, base=2) for m in ("vi", "split_join", "classification_error")]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert values == pytest.approx([1, 50_000, 0.5], rel=1e-12)
    assert peak < 1000 * len(i)  # a dense table would take 400,000 bytes a point


@pytest.mark.parametrize("labels", [[7], [7] * 6, list(range(6))])
def test_one_cluster_or_all_singletons_on_both_sides(labels):
    distances = [name for name, one in partlat.measures.items() if one.direction == "lower"]
    assert len(distances) > 10
    assert {name: score(labels, labels, name) for name in distances} == dict.fromkeys(distances, 0)
    assert [score(labels, labels, name) for name in ("adjusted_rand", "nmi", "ami")] == [1, 1, 1]


def test_nothing_is_shared_with_one_cluster():
    rng = np.random.default_rng(0)
    for n in range(1, 200):
        labels, one = rng.integers(0, 7, n), np.zeros(n, int)
        assert repr(score(labels, one, "mutual_information")) == "0.0"
        assert repr(score(one, labels, "mutual_information")) == "0.0"


def test_fifty_and_fifty_against_seventy_six_and_twenty_four():
    a, b = [0] * 50 + [1] * 50, [0] * 76 + [1] * 24
    assert score(a, b, "split_join") == 50
    assert score(a, b, "vi", base=2) == pytest.approx(1.203805257, abs=1e-9)


def test_no_label_is_special():
    assert Partition([1, -1, 1]) == Partition([1, 0, 1]) == Partition("13|2")
    assert score([1, -1, 1], [1, 0, 1]) == 0
    assert score([1, 2, 3], [1, 1, 0], "vi", base=2) == pytest.approx(2 / 3)


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_measurements_are_not_labels(kind):
    with pytest.raises(InputError, match="look like measurements"):
        score(kind([1.25, 2.25, 1.73]), [0, 0, 1])
    assert Partition(kind([1.0, 2.0, 1.0])) == Partition("13|2")


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
@pytest.mark.parametrize("labels", [[1, float("nan"), 2], ["a", None]])
def test_a_missing_label_is_named_by_its_position(kind, labels):
    with pytest.raises(InputError, match="position 1"):
        Partition(kind(labels))


@pytest.mark.parametrize("kind", [list, pd.Series])
def test_a_number_and_its_text_are_two_labels(kind):
    assert len(Partition(kind([1, "1"]))) == 2


def test_elements_need_not_be_sortable():
    assert set(map(frozenset, Partition([[1, "a"], [2]]).blocks)) == {
        frozenset([1, "a"]),
        frozenset([2]),
    }


def test_series_are_matched_by_id():
    a = pd.Series([0, 0, 1, 1], index=list("wxyz"))
    assert score(a, pd.Series([5, 7, 5, 7], index=list("zwyx"))) == 0


def test_different_lengths_are_both_given():
    with pytest.raises(InputError, match="3 and 2"):
        score([0, 0, 1], [0, 1])


def test_no_elements_and_one_element():
    for nothing in (lambda: Partition([]), lambda: score([], []), lambda: Lattice([])):
        with pytest.raises(InputError, match="at least one element"):
            nothing()
    one = Lattice(1)
    assert (one.size, len(one.edges), list(one)) == (1, 0, [Partition("1")])
