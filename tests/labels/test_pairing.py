"""Labels, weights and names meet the points that they belong to, or an error says how to."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import rand_score

import partlat
from partlat import Chain, InputError, Partition, score, weighted

pytestmark = pytest.mark.filterwarnings("error")

A, B, W = np.array([[0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 2, 2], [6, 2, 5, 1, 4, 3]])
IDS, SHUFFLE = ["u1", "u2", "u3", "u4", "u5", "u6"], [3, 0, 5, 1, 4, 2]
FRAME = pd.DataFrame({"a": A, "b": B}, IDS)
WEIGHED = pytest.approx(rand_score(A.repeat(W), B.repeat(W)))


@pytest.mark.parametrize("key", [int, str, float, lambda k: k + 1])
@pytest.mark.parametrize("carrier", [np.array, list])
def test_a_dict_of_numbers_out_of_order_stops_against_bare_labels(key, carrier):
    d = {key(k): B[k] for k in SHUFFLE}
    for pair in ((carrier(A), d), (d, carrier(A))):
        with pytest.raises(InputError, match=r"sorted\(d, key=int\).*list\(d.values\(\)\)"):
            score(*pair)
    assert score(A, [d[k] for k in sorted(d, key=int)], "rand") == pytest.approx(rand_score(A, B))
    in_order = dict(sorted(d.items()))
    assert score(carrier(A), in_order, "rand") == pytest.approx(rand_score(A, B))


@pytest.mark.parametrize("key", [int, str])
def test_so_does_one_of_weights(key):
    with pytest.raises(InputError, match="numbers out of order"):
        score(A, B, weighted("rand", {key(k): W[k] for k in SHUFFLE}))


def test_row_numbers_may_be_floats():
    shuffled = pd.Series(B, np.arange(6.0)).iloc[SHUFFLE]
    with pytest.raises(InputError, match="shuffled"):
        score(pd.Series(A), shuffled)


def test_weights_without_ids_need_the_labels_in_one_order():
    shuffled = FRAME.iloc[SHUFFLE]
    centre = partlat.consensus(FRAME, weighted("rand", W))
    for call in (
        lambda w: score(shuffled.a, FRAME.b, weighted("rand", w)),
        lambda w: score(Partition(FRAME.a), Partition(shuffled.b), weighted("rand", w)),
        lambda w: partlat.pairwise([shuffled.a, FRAME.b], weighted("rand", w))[0, 1],
        lambda w: partlat.rank(shuffled.a, [FRAME.b], weighted("rand", w))[0]["weighted_rand"],
    ):
        with pytest.raises(InputError, match=r"different orders.*dict\(zip\(ids, weights"):
            call(W)
        assert call(dict(zip(IDS, W, strict=True))) == WEIGHED
    for call in (partlat.stability, partlat.credible_ball):
        with pytest.raises(InputError, match="different orders"):
            call(shuffled, centre)
    with pytest.raises(InputError, match="different orders"):
        partlat.stability({1: FRAME, 2: shuffled}, weights=W)
    assert score(shuffled.a, shuffled.b, weighted("rand", W[SHUFFLE])) == WEIGHED


def test_labels_keep_their_ids_under_elements_in_another_order():
    shuffled = FRAME.a.iloc[SHUFFLE]
    for labels in (shuffled, shuffled.to_dict()):
        found = Partition.from_labels(labels, IDS)
        assert (list(found.elements), found.labels.tolist()) == (IDS, A.tolist())
    labels, elements = pd.Series(A).iloc[SHUFFLE], pd.Series(IDS)
    with pytest.raises(InputError, match="two orders"):
        Partition.from_labels(labels, elements)
    assert Partition.from_labels(labels, elements.loc[labels.index]) == Partition(FRAME.a)


def test_the_nodes_of_a_graph_and_the_keys_of_a_dict_keep_their_order():
    names = [IDS[k] for k in SHUFFLE]
    tree = linkage(W[SHUFFLE, None] ** 2.0)
    for elements in (nx.path_graph(names).nodes, dict.fromkeys(names).keys()):
        assert Partition.from_labels(A[SHUFFLE], elements) == Partition(FRAME.a)
        assert list(Chain.from_linkage(tree, elements).elements) == names
    for call in (
        lambda: Partition.from_labels(A, set(names)),
        lambda: Partition.from_labels(set(names)),
        lambda: Chain.from_linkage(tree, set(names)),
    ):
        with pytest.raises(InputError, match="has no order"):
            call()


def test_igraph_vertices_go_by_their_names():
    ig = pytest.importorskip("igraph")
    expected = pytest.approx(rand_score(A, B))
    first = ig.VertexClustering(ig.Graph(6, vertex_attrs={"name": IDS}), A.tolist())
    graph = ig.Graph(6, vertex_attrs={"name": [IDS[k] for k in SHUFFLE]})
    second = ig.VertexClustering(graph, (2 * B[SHUFFLE]).tolist())
    for reference in (first, FRAME.a, A[SHUFFLE]):
        assert score(reference, second, "rand") == expected
    assert Partition.from_labels(first) == Partition(FRAME.a)
    graph = ig.Graph.from_networkx(nx.path_graph(SHUFFLE))
    found = ig.VertexClustering(graph, B[SHUFFLE].tolist())
    assert score([{0, 1, 2}, {3, 4}, {5}], found, "rand") == expected
    assert Partition(ig.VertexClustering(ig.Graph(3), [0, 1, 0])) == Partition("02|1")


def test_the_levels_of_two_indexes_come_in_one_order():
    index = pd.MultiIndex.from_product([range(3)] * 2, names=["patient", "visit"])
    labels = pd.Series([0, 0, 0, 1, 1, 1, 2, 2, 2], index)
    with pytest.raises(InputError, match=r"reorder_levels\(\['patient', 'visit'\]\)"):
        score(labels, labels.swaplevel())
    assert score(labels, labels.swaplevel().reorder_levels(["patient", "visit"])) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Partition(nx.path_graph(3)), "a graph is no partition"),
        (lambda: Partition(np.rec.fromarrays([IDS, A])), "2 columns"),
        (lambda: Partition(np.ma.masked_equal([[1, 2], [3, 0]], 0)), "masked"),
        (lambda: Partition.from_labels(A, noise=A == 2), "not a mask"),
    ],
)
def test_what_is_not_quite_labels_stops(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_null_is_no_weight():
    pa = pytest.importorskip("pyarrow")
    with pytest.raises(InputError, match="element 2 has None"):
        weighted("vi", pa.chunked_array([[1, None], [2]]).dictionary_encode())


def test_a_frames_labels_are_not_counted():
    expected = pytest.approx(rand_score(A, B))
    wide = pd.crosstab(FRAME.a, FRAME.b).reset_index()
    with pytest.raises(InputError, match=r"may name the rows.*np.array\(x\)\[:, 1:\]"):
        partlat.from_table(wide)
    assert score(*partlat.from_table(np.array(wide)[:, 1:]), "rand") == expected
    for long in (
        FRAME.groupby(["a", "b"]).size().reset_index(),
        FRAME.value_counts().reset_index(),
    ):
        with pytest.raises(InputError, match="two columns of labels and one of counts"):
            partlat.from_table(long)
        a, b = np.repeat(np.array(long)[:, :2], long[long.columns[2]], axis=0).T
        assert score(a, b, "rand") == expected
