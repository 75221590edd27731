"""The same clustering gives the same answer, whatever carries it."""

import copy
import pickle
import random
import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.sparse import coo_array

import partlat
from partlat import InputError, Lattice, Partition


@pytest.mark.parametrize("carrier", [pd.Series.to_dict, Partition])
def test_row_numbers_are_ids_against_any_carrier_of_the_same(carrier):
    series = pd.Series([0, 0, 1, 2])
    shuffled = series.iloc[[2, 0, 3, 1]]
    other = carrier(shuffled)
    assert partlat.score(series, other) == partlat.score(other, series) == 0
    assert not partlat.pairwise([other, series]).any()
    with pytest.raises(InputError, match="different orders"):
        partlat.pairwise([series, [5, 5, 6, 7], other])
    with pytest.raises(InputError, match="clustering 2"):
        partlat.pairwise([series, other, [0, 1]])


def test_row_numbers_are_positions_against_other_ids():
    series = pd.Series([0, 0, 1, 2])
    assert partlat.score(series, {9: 0, 1: 0, 2: 1, 3: 2}) == partlat.score(series, "ab|c|d") == 0


def test_a_series_leaves_its_operators_to_a_partition():
    series, a = pd.Series([0, 0, 1, 1]), Partition("a|bcd")
    assert (series & a, series | a) == (Partition("a|b|cd"), Partition("abcd"))
    assert (series <= Partition("abcd")) is True


def test_a_table_is_read_only():
    table = partlat.compare("a|bcd", "ac|b|d").table
    assert table.row_sizes.tolist() == [1, 3]
    for one in (table, copy.deepcopy(table), pickle.loads(pickle.dumps(table, protocol=4))):
        for name in ("rows", "columns", "counts", "row_sizes", "column_sizes", "parts"):
            with pytest.raises(ValueError, match="read-only"):
                getattr(one, name)[0] = 9


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState, random.Random])
def test_a_generator_as_the_seed(make):
    lattice, generator = Lattice(20), make(0)
    first = lattice.sample(2, seed=generator)
    assert first == lattice.sample(2, seed=make(0)) != lattice.sample(2, seed=generator)


class Tensor:
    """Like torch's: it has the array protocol, and its items hash by identity."""

    def __init__(self, values):
        self.values = np.asarray(values)

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __iter__(self):
        return map(Tensor, self.values)


@pytest.fixture
def strict():
    with warnings.catch_warnings(action="error"):
        yield


@pytest.fixture(params=["tensor", "items of a tensor", "pyarrow", "arrow items", "polars"])
def column(request):
    if "tensor" in request.param:
        return Tensor if request.param == "tensor" else lambda values: list(Tensor(values))
    if request.param == "polars":
        return pytest.importorskip("polars").Series
    array = pytest.importorskip("pyarrow").array
    return array if request.param == "pyarrow" else lambda values: list(array(values))


@pytest.mark.parametrize("labels", [[3, 3, 5, 3], list("xxyx")])
def test_any_array_gives_its_labels_and_its_nulls_are_missing(column, labels, strict):
    for make in (Partition, Partition.from_labels):
        assert make(column(labels)).blocks == ((1, 2, 4), (3,))
        assert make(column(labels)).block_names == (labels[0], labels[2])
        with pytest.raises(InputError, match="position 1 is missing"):
            make(column([labels[0], None, labels[2]]))
    assert Partition([column([1, 2]), column([3])]) == Partition("12|3")
    assert Partition.from_labels("xxy", elements=column([7, 8, 9])) == Partition("78|9")


@pytest.mark.parametrize(("library", "make"), [("polars", "DataFrame"), ("pyarrow", "table")])
def test_any_frame_keeps_its_column_names(library, make):
    make = getattr(pytest.importorskip(library), make)
    frame = make({"far": [0, 1, 0, 1], "near": list("xxyy")})
    assert list(partlat.rank([0, 0, 1, 1], frame, "rand")) == ["near", "far"]
    assert partlat.pairwise(frame, "rand")[0, 1] == pytest.approx(1 / 3)
    assert Partition(make({"k": [0, 0, 1]})) == Partition.from_labels(make({"k": [0, 0, 1]}))
    assert partlat.from_table(make({"p": [1, 0], "q": [2, 3]}))[1].block_names == ("p", "q")
    with pytest.raises(InputError, match="2 columns"):
        Partition(frame)


def test_arrays_of_labels_raise_no_warning(strict):
    for labels in (np.arange(9), list("abcdefghi"), pd.Series(range(9)), Tensor(range(9))):
        assert partlat.score(labels, np.arange(9)) == 0


@pytest.mark.parametrize("carrier", [dict, pd.Series])
@pytest.mark.parametrize("block", [tuple, frozenset])
def test_values_that_look_like_blocks_are_questioned(carrier, block, strict):
    a, b = ({0: block(x), 1: block(y)} for x, y in (((1, 2), (3, 4)), ((1, 3), (2, 4))))
    with pytest.raises(InputError, match="blocks or labels"):
        partlat.score(carrier(a), carrier(b))
    assert partlat.score(list(a.values()), list(b.values()), "rand") == pytest.approx(1 / 3)
    assert len(Partition.from_labels(carrier(a))) == 2
    assert len(Partition(carrier({**a, 2: a[0]}))) == 2


@pytest.mark.parametrize("wrap", [list, Partition])
def test_labels_against_named_blocks_name_the_order(wrap, strict):
    graph = nx.les_miserables_graph()
    blocks = nx.community.louvain_communities(graph, seed=0)
    labels = [next(k for k, block in enumerate(blocks) if node in block) for node in graph]
    with pytest.raises(InputError, match=r"G.nodes.*sorted order 'Anzelma'.*dict\(zip"):
        partlat.score(labels, wrap(blocks))
    assert partlat.score(dict(zip(graph.nodes, labels, strict=True)), wrap(blocks)) == 0
    assert partlat.score(Partition(blocks).labels, wrap(blocks)) == 0
    for natural in ([[0, 2], [1]], [[1, 3], [2]], [["a", "z"], ["b"]]):
        assert partlat.score([0, 0, 1], wrap(natural), "rand") == pytest.approx(1 / 3)


def test_a_shuffled_column_against_a_fresh_series_stops_if_it_matters(strict):
    shuffled = pd.Series([0, 0, 0, 1, 1, 2]).iloc[[3, 0, 5, 1, 4, 2]]
    fresh = pd.Series(shuffled.to_numpy())
    for pair in ((shuffled, fresh), (fresh, shuffled), (shuffled.to_frame(), fresh)):
        with pytest.raises(InputError, match=r"sort_index.*to_numpy"):
            partlat.score(*pair)
    assert partlat.score(shuffled.sort_index(), fresh, "rand") == pytest.approx(7 / 15)
    assert partlat.score(shuffled.to_numpy(), fresh) == 0
    assert partlat.score(pd.Series([1, 1, 0, 0], [3, 2, 1, 0]), pd.Series([5, 5, 6, 6])) == 0


def test_slices_of_a_series_are_not_paired_in_silence(strict):
    series = pd.Series([0, 0, 1, 1, 2])
    for pair in ((series[1:], series[:-1]), (series[:-1], series[1:])):
        with pytest.raises(InputError, match="indexes differ"):
            partlat.score(*pair)
    assert partlat.score(series[1:].to_numpy(), series[:-1], "rand") == 0.5


def test_an_index_that_repeats_goes_by_position(strict):
    series = pd.Series([0, 0, 1, 1], list("abab"))
    assert partlat.score(series, [5, 5, 6, 6]) == partlat.score(series, series) == 0
    assert not partlat.pairwise(pd.DataFrame({"p": series, "q": series + 1})).any()
    assert Partition.from_labels(series, "wxyz") == Partition("wx|yz")
    for other in (series.sort_index(), pd.Series([0, 0, 1, 1], list("abcd"))):
        with pytest.raises(InputError, match="'a', 'b' appears twice"):
            partlat.score(series, other)


def test_tables_lose_their_totals_and_keep_their_counts(strict):
    a, b = pd.Series(list("xxxxyyyyzzzz")), pd.Series([0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 0, 3])
    plain, margins = pd.crosstab(a, b), pd.crosstab(a, b, margins=True)
    renamed = pd.crosstab(a, b, margins=True, margins_name="tous")
    for table in (margins, renamed, margins.iloc[:-1], margins.iloc[:, :-1]):
        assert partlat.contingency(*partlat.from_table(table)).tolist() == plain.to_numpy().tolist()
    assert partlat.from_table(pd.DataFrame([[3, 1], [1, 2]], ["AML", "ALL"]))[0].n == 7
    with pytest.raises(InputError, match="masked"):
        partlat.from_table(np.ma.masked_equal([[1, 9], [2, 3]], 9))
    twice = coo_array((np.array([200, 200], np.uint8), ([0, 0], [0, 0])))
    assert partlat.from_table(twice)[0].n == 400


def test_a_matrix_is_pointed_to_the_function_that_takes_it():
    image = np.arange(24).reshape(4, 6) % 3
    for given in (image, image.tolist(), image.reshape(2, 2, 6), Tensor(image)):
        with pytest.raises(InputError, match=r"label image.*from_labels.*draws.*pairwise"):
            partlat.score(given, given)
        assert Partition.from_labels(given).labels.tolist() == [0, 1, 2] * 8
    with pytest.raises(InputError, match=r"linkage.*from_linkage"):
        Partition(linkage(np.arange(10.0).reshape(5, 2) ** 2))
    assert Partition(np.array([[1, 2], [3, 4]])) == Partition("12|34")
    assert Partition.from_labels(np.asfortranarray(image)) == Partition.from_labels(image)


@pytest.mark.parametrize("noise", [-1, "-1", [-1, 7], np.array([-1])])
def test_noise_becomes_singletons(noise):
    for labels in ([-1, 0, -1, 0], np.array([-1.0, 0, -1, 0]), ["-1", "0", "-1", "0"]):
        found = Partition.from_labels(labels, "abcd", noise=noise)
        assert (found, found.block_names[2]) == (Partition("a|bd|c"), "-1 (c)")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("[[1 .. 3],[4]]", "123|4"),
        ("[ [ 1..3 ], [ 4 ] ]", "123|4"),
        (r"12 \mid 3", "12|3"),
        (r"$12\,\vert\,3$", "12|3"),
        (r"\{\{1,2\},\{3\}\}", "12|3"),
    ],
)
def test_other_notations_are_read(text, same, strict):
    assert Partition(text) == Partition(same)


@pytest.mark.parametrize(
    "text", ["12-34", "12 - 34", "ab;cd", "1,2;3,4", "[1,3..7]", "{1,...,4}", r"1 \cup 2", "1.5|2"]
)
def test_a_mark_never_becomes_an_element(text):
    with pytest.raises(InputError, match="would be an element"):
        Partition(text)


def test_braces_around_compact_notation_are_questioned(strict):
    with pytest.raises(InputError, match=r"write '12\|3'"):
        Partition("{12|3}")
    assert Partition("{10|11}").n == Partition("{{12},{3}}").n == Partition("{1|2}").n == 2
    assert Partition(str(Partition([["1..3", "a"]]))).blocks == (("1..3", "a"),)


def test_known_names_settle_how_bars_are_read():
    lattice = Lattice(["ann", "bob", "cy"])
    assert lattice[lattice.index("ann|bob|cy")] == lattice.bottom
    assert partlat.score("ann|bob|cy", "ann,bob|cy", "rand") == pytest.approx(2 / 3)
