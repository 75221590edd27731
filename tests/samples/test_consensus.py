"""The consensus and its credible ball, against brute force."""

import functools
import json
import math
import runpy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import plain_summaries as plain
import pytest
import sympy
from plain_summaries import noisy
from scipy.cluster.hierarchy import linkage

import partlat
from partlat import InputError, Partition, consensus, credible_ball
from partlat.metrics.clusterings.consensus import candidates, estimate, rivals, search
from partlat.metrics.clusterings.consensus.descent import Descent, Loss
from partlat.metrics.clusterings.consensus.lower_bounds import lower_bound
from partlat.metrics.clusterings.draws import read_draws
from partlat.metrics.kinds.resolve import as_metric

WEIGHTS = [3, 1, 1, 5, 2, 1]
METRICS = {
    "vi": ("vi", plain.vi),
    "mirkin": ("mirkin", plain.mirkin),
    "van_dongen": ("van_dongen", plain.van_dongen),
    "an index": ("purity", plain.impurity),
    "weighted": (partlat.weighted("vi", WEIGHTS), functools.partial(plain.vi, weights=WEIGHTS)),
    "a Measure": (partlat.Measure("m", lambda t: t.ratio(2 * t.disagreements, 36)), plain.mirkin),
    "a function": (lambda a, b: partlat.score(a, b, "van_dongen"), plain.van_dongen),
}


@pytest.mark.parametrize("cap", [None, 2])
@pytest.mark.parametrize("name", METRICS)
def test_a_small_optimum_is_that_of_brute_force(name, cap):
    metric, distance = METRICS[name]
    draws = noisy(4, 6, 3, 0.5, len(name))
    rows = [row for row in plain.every_labelling(6) if max(row) < (cap or 6)]
    least = min(plain.loss(draws, row, distance) for row in rows)
    c = consensus(draws, metric, max_blocks=cap)
    assert c.is_optimal and len(c.partition) <= (cap or 6) and "It is optimal" in str(c)
    assert plain.loss(draws, c.partition.labels, distance) == pytest.approx(least, abs=1e-12)
    assert [c.loss, c.bound, float(c.exact_loss)] == pytest.approx([least] * 3, abs=1e-12)


def test_many_points_in_few_atoms_are_solved_exactly():
    small = noisy(5, 6, 3, 0.5, 1)
    c = consensus(np.repeat(small, 100 * np.array(WEIGHTS), axis=1))
    distance = METRICS["weighted"][1]
    least = min(plain.loss(small, row, distance) for row in plain.every_labelling(6))
    assert c.is_optimal and c.is_exact and c.loss == pytest.approx(least)


def test_ties_are_counted_exactly():
    c = consensus(["ab|cd", "ac|bd"])  # everything between the two
    assert c.partition == Partition("abcd") and c.exact_loss == sympy.log(2) and c.is_exact
    assert f"tied with {len(partlat.between('ab|cd', 'ac|bd')) - 1} more" in str(c)
    # Within the cap one pair must join, and b·d is less than a·c by one part in 10¹².
    metric = partlat.weighted("mirkin", [10**6, 10**6 + 1, 10**6, 10**6 - 1])
    c = consensus(["ac|b|d", "a|bd|c", "a|b|c|d"], metric, max_blocks=3)
    assert c.partition == Partition("a|bd|c") and "tied" not in str(c)


@pytest.mark.parametrize(
    "metric", ["vi", "mirkin", pytest.param("van_dongen", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in range(1, 9))]
)
def test_the_search_finds_the_optimum_that_listing_does(metric, seed, monkeypatch):
    draws, cap = noisy(12, 8, 3, 0.45, seed), (None, 3)[seed % 2]
    listed = consensus(draws, metric, max_blocks=cap)
    monkeypatch.setattr(candidates, "_MOST_ATOMS", 0)
    found = consensus(draws, metric, max_blocks=cap, seed=seed)
    assert listed.is_optimal and not found.is_optimal and "may not be optimal" in str(found)
    assert found.loss == pytest.approx(listed.loss) and 0.5 * found.loss < found.bound
    assert lower_bound(read_draws(draws)[0], as_metric(metric)) <= listed.loss + 1e-12


@pytest.mark.parametrize("metric", ["vi", "mirkin"])
@pytest.mark.parametrize("shape", [(40, 14), (14, 40)])
def test_a_failed_search_still_gives_no_worse_than_the_best_draw(metric, shape, monkeypatch):
    draws, distance = noisy(*shape, 3, 0.2, 0), METRICS[metric][1]

    def useless(problem, together, known, n_jobs):
        return np.arange(len(problem.weights)) % 2 if known is None else known

    monkeypatch.setattr(estimate, "search", useless)
    monkeypatch.setattr(candidates, "_FEW_DRAWS", 20)
    losses = [plain.loss(draws, row, distance) for row in draws]
    assert consensus(draws, metric).loss == pytest.approx(min(losses))


@pytest.mark.parametrize("few_atoms", [0, 300], ids=["probed", "exact"])
@pytest.mark.parametrize("noise", [0.02, 0.15])
@pytest.mark.parametrize("name", ["vi", "mirkin"])
def test_no_draw_that_could_win_is_ruled_out(name, noise, few_atoms, monkeypatch):
    monkeypatch.setattr(rivals, "_FEW_ATOMS", few_atoms)
    monkeypatch.setattr(rivals, "_RANK", 8)
    monkeypatch.setattr(rivals, "_ENTRIES_AT_ONCE", 500)
    draws = np.repeat(noisy(25, 70, 3, noise, 1), np.arange(70) % 3 + 1, axis=1)[[*range(25), 0, 0]]
    read, metric = read_draws(draws)[0], as_metric(name)
    losses = partlat.pairwise(draws, name).mean(axis=0)
    for row, loss in zip(read.which, losses, strict=True):
        assert rivals.possible_rivals(read, metric, loss)[row]
    if noise > 0.1 and few_atoms:
        assert not rivals.possible_rivals(read, metric, 0.5 * losses.min()).any()


@pytest.mark.slow
def test_the_bound_by_pairs_of_points_and_the_co_clustering_matrix():
    draws = np.repeat(noisy(9, 14, 3, 0.3, 2), 2, axis=1)[[*range(9), 0, 0]]
    c, shares = consensus(draws, "mirkin"), (draws[:, :, None] == draws[:, None]).mean(axis=0)
    np.testing.assert_allclose(c.co_clustering(), shares)
    assert c.bound == pytest.approx(np.minimum(shares, 1 - shares).mean())
    unproven = consensus(draws, "jaccard")
    assert unproven.bound is None and "No lower bound" in str(unproven)


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["vi", "mirkin"])
def test_thousands_of_clusters_are_recovered(metric):
    truth, rng = np.arange(6000) // 3, np.random.default_rng(0)
    draws = np.where(rng.random((15, 6000)) < 0.08, rng.integers(0, 2000, (15, 6000)), truth)
    planted = np.mean([partlat.score(draw, truth, metric) for draw in draws])
    assert consensus(draws, metric).loss <= planted + 1e-12
    assert len(consensus(draws[:, :900], metric, max_blocks=120).partition) <= 120


@pytest.mark.slow
def test_the_seed_alone_decides_the_result():
    draws = noisy(20, 60, 6, 0.6, 3)
    one, two = (consensus(draws, "mirkin", max_blocks=5, seed=4, n_jobs=jobs) for jobs in (1, 2))
    assert one.partition == two.partition and len(one.partition) <= 5


def test_a_single_draw_is_its_own_consensus():
    labels = np.arange(60) // 2
    c = consensus([labels])
    assert (c.partition, c.loss, c.is_optimal) == (Partition(labels), 0, True)
    b = credible_ball([labels], c)
    assert b.radius == 0 and b.upper == b.lower == b.horizontal == (c.partition,)
    assert len(consensus([labels[:16]], max_blocks=4).partition) == 4


def test_draws_come_in_any_form_and_the_result_serves_as_a_partition():
    texts = ["ab|cd", "ab|c|d", "ab|cd"]
    frame = pd.DataFrame({"x": list("ppqq"), "y": list("ppqr"), "z": [7, 7, 3, 3]}, list("abcd"))
    for draws in (texts, iter(texts), dict(enumerate(texts)), frame, frame[::-1]):
        assert consensus(draws).partition == Partition("ab|cd")
    assert partlat.score("ab|cd", consensus(texts)) == 0
    assert credible_ball(frame.T.to_numpy(), "ab|cd").horizontal == (Partition("ab|c|d"),)
    assert json.loads(consensus(texts).to_json())["labels"] == [0, 0, 1, 1]


@pytest.mark.parametrize("summary", [consensus, credible_ball, partlat.stability])
@pytest.mark.parametrize(
    ("draws", "message"),
    [
        ([[0, 0, 1], [0, 1, 1], [0, 1]], "clustering 2: .*different lengths"),
        (np.array([[0, 0, 1], [0, np.nan, 1]]), "clustering 1: .*position 1 is missing"),
        ([[0, 0, 1], [0, None, 1]], "clustering 1: .*missing"),
        (["ab|c", "ab|d"], "different elements"),
        ([0, 0, 1], "not the labels of one"),
        ("ab|c", "several"),
        ([], "none"),
        (np.zeros((2, 3, 4), int), "each row"),
    ],
)
def test_bad_draws_are_refused(summary, draws, message):
    with pytest.raises(InputError, match=message):
        summary(draws)


def test_a_column_that_may_hold_ids_stops_and_both_calls_work():
    frame = pd.DataFrame({"cell": range(8), "x": [0, 1] * 4, "y": [0, 1] * 4})
    with pytest.raises(InputError, match=r"set_index\('cell'\).*dict\(x\)"):
        consensus(frame)
    assert consensus(frame.set_index("cell")).loss == 0
    assert consensus(dict(frame)).loss == pytest.approx(math.log(4) / 3)


@pytest.mark.parametrize("shift", [0, -3, 2**40])
def test_a_matrix_is_read_as_its_rows_are(shift, monkeypatch):
    monkeypatch.setattr("partlat.metrics.clusterings.draws._READ_AT_ONCE", 600)
    few, many = noisy(2, 300, 3, 0.5, 0), np.arange(300)[None, ::-1]
    matrix = np.vstack([few, many, few[:1] + 1]) + shift
    read = read_draws(matrix)[0]
    assert read.which.tolist() == [0, 1, 2, 0]
    assert [read.partition(row) for row in read.which] == list(map(Partition, matrix))


@pytest.mark.parametrize("unit", [1e-30, 1e-10, 1e12])
@pytest.mark.parametrize("n", [4, pytest.param(12, marks=pytest.mark.slow)])
def test_a_metrics_unit_changes_no_answer(unit, n):
    draws, h = (
        noisy(7, n, 2, 0.4, 1),
        partlat.Chain.from_linkage(linkage(np.arange(n)[:, None] ** 2)),
    )

    def answers(factor):
        def metric(a, b):
            return factor * partlat.score(a, b)

        c = consensus(draws, metric)
        b = credible_ball(draws, c, 0.7)
        return c.partition, b.inside.tolist(), b.upper, b.lower, h.closest(draws[0], metric)

    assert answers(unit) == answers(1.0)


def test_one_heavy_point_does_not_drown_the_others_in_rounding():
    draws = ["a|bc|de"] * 3 + ["a|bcd|e", "a|b|c|de"]
    c = consensus(draws, partlat.weighted("mirkin_raw", [10**12 + 7, 3, 1, 2, 1]))
    assert c.partition == Partition("a|bc|de") and c.is_exact


def test_draws_that_tie_at_the_radius_are_all_inside_in_any_order():
    draws = ["ab|cd"] * 2 + ["abcd", "a|b|c|d"]  # both are log 2 away, and one would make up 75%
    for order in (draws, draws[::-1]):
        b = credible_ball(order, "ab|cd", 0.75)
        assert (b.upper, b.lower) == ((Partition("abcd"),), (Partition("a|b|c|d"),))


def test_bad_options_are_refused():
    for call, message in (
        (lambda: consensus(["ab|c"], max_blocks=0), "max_blocks"),
        (lambda: consensus(noisy(3, 500, 3, 0.3, 0), "van_dongen"), "Use `vi` or `mirkin`"),
        (lambda: credible_ball(["ab|c"], level=95), "such as 0.95"),
        (lambda: credible_ball(["ab|c"], "ab|cd"), "different elements"),
    ):
        with pytest.raises(InputError, match=message):
            call()


@pytest.mark.parametrize("level", [0.07, 0.55, 0.95, 1])
@pytest.mark.parametrize("name", ["vi", "mirkin", "an index", "weighted"])
def test_the_ball_and_its_bounds_follow_their_definitions(name, level):
    metric, distance = METRICS[name]
    draws, centre = noisy(100, 6, 3, 0.4, 5).tolist(), [0, 0, 1, 1, 2, 2]
    far = [round(float(distance(draw, centre)), 10) for draw in draws]
    radius = sorted(far)[math.ceil(Fraction(str(level)) * 100) - 1]  # 0.07 * 100 is above 7
    inside = [(d, Partition(draw)) for d, draw in zip(far, draws, strict=True) if d <= radius]

    def farthest(pairs):
        return {p for d, p in pairs if d == max(d for d, _ in pairs)}

    b, blocks = credible_ball(draws, centre, level, metric=metric), [len(p) for _, p in inside]
    assert b.radius == pytest.approx(radius) and b.is_exact
    assert b.inside.tolist() == [d <= radius for d in far] == [draw in b for draw in draws]
    assert b.distances == pytest.approx(far) and set(b.horizontal) == farthest(inside)
    for bound, count in ((b.upper, min(blocks)), (b.lower, max(blocks))):
        assert set(bound) == farthest([pair for pair in inside if len(pair[1]) == count])


def test_distances_that_floats_confuse_are_told_apart():
    metric = partlat.weighted("mirkin", [10**6, 10**6 + 1, 10**6, 10**6 - 1, 10**8])
    b = credible_ball(["ac|b|d|e", "a|bd|c|e"], "a|b|c|d|e", 0.5, metric=metric)
    assert b.horizontal == (Partition("a|bd|c|e"),) and b.inside.tolist() == [False, True]


def test_the_ball_takes_the_metric_and_base_of_its_consensus():
    draws = ["ab|cd", "ab|cd", "abcd"]
    assert credible_ball(draws, consensus(draws, base=2)).radius == 1
    assert credible_ball(draws, consensus(draws, "mirkin_raw")).exact_radius == 8
    assert json.loads(credible_ball(draws).to_json())["upper"]["draws"] == ["abcd"]


@pytest.mark.slow
def test_batches_of_clusters_reach_what_one_descent_does(monkeypatch):
    draws = noisy(15, 150, 40, 0.15, 0)
    whole = consensus(draws)
    monkeypatch.setattr(search, "_MOST_CLUSTERS", 26)
    assert consensus(draws).loss == pytest.approx(whole.loss)


def _descent(draws, labels, name, weights=None):
    weights = np.ones(draws.shape[1], int) if weights is None else np.array(weights)
    return Descent(Loss.of(draws, weights, as_metric(name).block_term, 0), np.array(labels))


@pytest.mark.parametrize("scale", [1, 10**7])  # the terms of huge weights are not listed
@pytest.mark.parametrize("name", ["vi", "mirkin"])
def test_a_descent_keeps_the_true_loss_through_all_its_moves(name, scale):
    draws, weights = noisy(6, 30, 4, 0.4, 0), [scale * (1 + i % 3) + i % 2 for i in range(30)]
    distance = functools.partial(METRICS[name][1], weights=weights)
    now = _descent(draws, np.arange(30) % 7, name, weights)
    shift = now.cost - plain.loss(draws, now.labels, distance)
    now.anneal(0.3, 4, np.random.default_rng(0)).settle(3)
    assert now.labels.max() < 3
    assert now.cost - shift == pytest.approx(plain.loss(draws, now.labels, distance))


def test_a_cluster_that_no_one_neighbour_wants_is_shared_out():
    cores = np.repeat([0, 1], 30)
    draws = np.array([[*cores, 2, 2, 2, 2]] * 6 + [[*cores, 0, 0, 1, 1]] * 5)
    offered = _descent(draws, draws[0], "mirkin").dissolved(3)
    assert not offered  # it would cost too much
    draws = np.array([[*cores, 2, 2, 2, 2]] * 4 + [[*cores, 0, 0, 1, 1]] * 7)
    (offered,) = _descent(draws, draws[0], "mirkin").dissolved(3)
    assert offered.tolist() == draws[-1].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_loss_is_within_a_hundredth_of_a_percent_of_salsos(seed):
    """The losses are those of R's salso 0.3.69, with its default cap of 20 clusters."""
    make = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "make_draws.py"))
    draws = make["draws"](*make["INSTANCES"]["B"])
    for metric, theirs in (("vi", 2.767244332), ("mirkin", 0.130697320)):
        assert consensus(draws, metric, max_blocks=20, seed=seed, base=2).loss < 1.0001 * theirs


def test_weights_that_are_symbols_are_refused_before_any_search(monkeypatch):
    monkeypatch.setattr("partlat.metrics.clusterings.consensus.estimate._searched", None)
    metric = partlat.weighted("vi", sympy.symbols("w:30"))
    with pytest.raises(InputError, match="the weights are symbols"):
        partlat.credible_ball(noisy(5, 30, 3, 0.2, 0), metric=metric)
