"""Weights, against repeating the points, and symbols, against putting numbers in their place."""

import itertools
import math
import random
from fractions import Fraction

import by_definition
import numpy as np
import pandas as pd
import pytest
import sympy

import partlat
from partlat import InputError, Lattice, Measure, Partition, exact, measures, score, weighted

WHOLE = [3, 1, 2, 6]
P, Q, R, S = SYMBOLS = sympy.symbols("p q r s", positive=True)
OF_PROPORTIONS = {
    *"vi mirkin van_dongen classification_error hops entropy mutual_information nmi".split(),
    *"homogeneity completeness normalized_vi rajski normalized_information_distance".split(),
    *"purity micro_average_precision goodman_kruskal f_measure normalized_f_measure".split(),
    *"normalized_van_dongen normalized_classification_error pair_sets_index cv_difference".split(),
    *"bcubed bcubed_precision bcubed_recall normalized_clustering_accuracy".split(),
}


def repeating(name, weights):
    """The weighted measure as a plain function, which is worked pair by pair."""
    return lambda a, b: exact(np.repeat(a.labels, weights), np.repeat(b.labels, weights), name)


@pytest.mark.parametrize("seed", range(4))
def test_whole_weights_are_repeated_points(seed):
    generator = np.random.default_rng(seed)
    a, b = generator.integers(3, size=(2, 5))
    weights = generator.permutation([1, 1, 1, 2, 2])
    wanted = by_definition.values(*(np.repeat(x, weights).tolist() for x in (a, b)))
    for name, value in wanted.items():
        if value is not None:
            assert score(a, b, weighted(name, weights)) == pytest.approx(value, abs=1e-12), name


def test_other_weights_need_a_measure_of_proportions():
    a, b, sevenths = [0, 0, 1, 1], [0, 1, 1, 2], [Fraction(w, 7) for w in WHOLE]
    for name in measures:
        if name in OF_PROPORTIONS:
            wanted = exact(np.repeat(a, WHOLE), np.repeat(b, WHOLE), name)
            assert exact(a, b, weighted(name, sevenths)) == wanted, name
        else:
            with pytest.raises(InputError, match="only whole weights"):
                weighted(name, sevenths)


@pytest.mark.parametrize("name", ["vi", "mirkin", "van_dongen"])
def test_searches_agree_with_repeating_the_points(name):
    ours = weighted(name, {e: Fraction(w, 12) for e, w in zip("dcba", WHOLE[::-1], strict=True)})
    plain, lattice = repeating(name, WHOLE), Lattice("abcd")
    assert partlat.weights(lattice, ours) == pytest.approx(partlat.weights(lattice, plain))
    assert partlat.pairwise(lattice, ours) == pytest.approx(partlat.pairwise(lattice, plain))
    assert partlat.diameter(lattice, ours) == pytest.approx(partlat.diameter(lattice, plain))
    for a, b in [("ab|cd", "ac|bd"), ("ad|bc", "ac|bd"), ("abc|d", "a|bcd")]:
        found, wanted = (partlat.geodesics(a, b, one) for one in (ours, plain))
        assert (found.count, found.exact_length) == (wanted.count, wanted.exact_length)
        assert list(partlat.between(a, b, ours)) == list(partlat.between(a, b, plain))
        assert list(partlat.ball(a, 0.4, ours)) == list(partlat.ball(a, 0.4, plain))
        found, wanted = (partlat.explain(a, b, one) for one in (ours, plain))
        for changes in zip(found.splits + found.merges, wanted.splits + wanted.merges, strict=True):
            assert len({(c.block, c.exact_cost) for c in changes}) == 1


def test_independence_under_the_weights_opens_the_way_over_the_top():
    assert partlat.geodesics("ab|cd", "ac|bd", weighted("vi", [1, 2, 3, 6])).count == 5
    assert partlat.geodesics("ab|cd", "ac|bd", weighted("vi", [1, 2, 3, 5])).count == 4
    rounded = partlat.geodesics("ab|cd", "ac|bd", weighted("vi", np.array([1, 2, 3, 6]) * math.pi))
    assert (rounded.count, rounded.precision) == (5, "rounding")


def test_reports_take_weights():
    a, b, c = [0, 0, 1, 1], [0, 1, 1, 1], [0, 0, 0, 1]
    heavy = weighted("classification_error", [1, 5, 1, 1])
    found = partlat.compare(a, b, [heavy, "classification_error"])
    assert dict(found) == {"weighted_classification_error": 3 / 8, "classification_error": 1 / 4}
    assert partlat.rank(a, {"b": b, "c": c}, by=heavy).places == {"c": 1, "b": 2}
    adjusted = weighted(partlat.adjust("rand"), WHOLE)
    assert exact(a, b, adjusted) == exact(np.repeat(a, WHOLE), np.repeat(b, WHOLE), "adjusted_rand")


def test_weights_follow_names_and_otherwise_positions():
    wanted = exact(np.repeat([0, 0, 1, 1], WHOLE), np.repeat([0, 1, 1, 1], WHOLE))
    series = pd.Series(WHOLE, list("abcd"))
    for weights in (series, series[::-1], dict(series[::-1]), WHOLE, iter(WHOLE), pd.Series(WHOLE)):
        assert exact("ab|cd", "a|bcd", weighted("vi", weights)) == wanted
    for weights in (series, dict(enumerate(WHOLE)), np.array(WHOLE, dtype=float)):
        assert exact([0, 0, 1, 1], [0, 1, 1, 1], weighted("vi", weights)) == wanted
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 1, 1], "w": WHOLE})
    assert exact(frame.a[::-1], frame.b[::-1], weighted("vi", frame.w)) == wanted
    with pytest.raises(InputError, match="no weights for 'x'"):
        score("ab|cx", "abc|x", weighted("vi", series))
    with pytest.raises(InputError, match="4 weights for 3 elements"):
        score("ab|c", "abc", weighted("vi", WHOLE))


@pytest.mark.parametrize(
    "bad",
    [[1, 0], [1, -1], [1, math.nan], [1, math.inf], [1, "2"], [1, None], [], 3, "ab", {1, 2},
     [[1, 2]], [1, [2]], [1, 1 - P], np.ma.array([1, 2], mask=[0, 1])],
)  # fmt: skip
def test_bad_weights_are_refused(bad):
    with pytest.raises(InputError, match="weight"):
        weighted("vi", bad)


def test_fractions_stay_exact_whatever_their_denominators():
    weights = [Fraction(1, p) for p in (10**9 + 7, 10**9 + 9, 998_244_353)]
    x, y, z = (w / sum(weights) for w in weights)
    assert exact("ab|c", "a|bc", weighted("mirkin", weights)) == 2 * x * y + 2 * y * z
    assert exact("ab", "a|b", weighted("mirkin", [0.1, 0.3])) == sympy.Rational(3, 8)


def test_many_float_weights_keep_their_digits():
    generator = np.random.default_rng(0)
    weights, a = generator.lognormal(0, 3, 20_000), generator.integers(7, size=20_000)
    shares = np.bincount(a, weights) / weights.sum()
    wanted = -(shares * np.log(shares)).sum()
    assert score(a, 0 * a, weighted("vi", weights)) == pytest.approx(wanted, rel=1e-11)


@pytest.mark.parametrize("name", ["vi", "mirkin", "van_dongen", "classification_error", "nmi"])
def test_a_formula_has_the_value_of_any_weights_put_into_it(name):
    formula = exact("abc|d", "ab|cd", weighted(name, SYMBOLS))
    assert formula.free_symbols
    for weights in (WHOLE, [1, 1, 9, 2]):
        wanted = score(np.repeat([0, 0, 0, 1], weights), np.repeat([0, 0, 1, 1], weights), name)
        assert float(formula.subs(dict(zip(SYMBOLS, weights, strict=True)))) == pytest.approx(
            wanted
        )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["vi", "mirkin", "van_dongen"])
def test_an_equation_holds_identically_just_when_it_holds_for_all_weights(name):
    generator, ours = random.Random(1), weighted(name, SYMBOLS)
    triples = [("ab|cd", "a|b|c|d", "ac|bd"), ("abcd", "ab|cd", "a|b|cd")]
    for triple in [*triples, *(Lattice("abcd").sample(3, generator) for _ in range(4))]:
        verdict = partlat.collinear(*triple, metric=ours, ordered=True)
        trials = (weighted(name, order) for order in itertools.permutations([1, 3, 5, 17]))
        wanted = all(partlat.collinear(*triple, metric=one, ordered=True) for one in trials)
        assert (verdict.holds, verdict.is_exact, verdict.gap == 0) == (wanted, True, wanted)


def test_the_gap_is_shown_as_a_formula():
    verdict = partlat.collinear("ab|cd", "abcd", "ac|bd", metric=weighted("mirkin", SYMBOLS))
    wanted = 4 * (P * S + Q * R) / (P + Q + R + S) ** 2
    assert not verdict and sympy.simplify(verdict.gap - wanted) == 0
    assert "gap = 4·(p·s + q·r)/(p + q + r + s)^2" in str(verdict)
    assert verdict.to_dict()["gap"]["value"] is None and r"\frac" in verdict.to_latex()
    independent = weighted("vi", [P * R, P * S, Q * R, Q * S])
    assert partlat.collinear("ab|cd", "abcd", "ac|bd", metric=independent, ordered=True)


@pytest.mark.parametrize("share", [lambda t, x: x / t.n, lambda t, x: t.ratio(x, t.n)])
def test_a_measure_may_have_a_parameter(share):
    def tsallis(t):
        def entropy(sizes):
            return (1 - sum(share(t, size) ** Q for size in sizes)) / (Q - 1)

        return 2 * entropy(t.counts) - entropy(t.row_sizes) - entropy(t.column_sizes)

    metric = Measure("tsallis", tsallis)
    formula = exact("abc", "a|bc", metric)
    assert not formula.has(sympy.Float) and formula.subs(Q, 2) == sympy.Rational(4, 9)
    assert partlat.collinear("abc", "a|bc", "a|b|c", metric=metric).is_exact
    assert partlat.collinear("abc", "a|bc", "a|b|c", metric=metric)
    verdict = partlat.collinear("ab|cd", "abcd", "ac|bd", metric=metric, ordered=True)
    assert not verdict and verdict.gap.subs(Q, 2) == sympy.Rational(1, 2)
    assert sympy.limit(verdict.gap, Q, 1) == 0


def test_what_needs_a_number_says_so():
    metric, a, b = weighted("vi", SYMBOLS), Partition("ab|cd"), Partition("ac|bd")
    for ask in (score, partlat.geodesics, lambda a, b, m: partlat.pairwise([a, b], m)):
        with pytest.raises(InputError, match="numbers in place"):
            ask(a, b, metric)


def test_weights_of_shuffled_rows_beside_bare_labels_are_refused():
    a, b, weights = [0, 0, 1, 1], [0, 1, 1, 1], pd.Series([1, 2, 3, 9], [3, 1, 4, 2])
    with pytest.raises(InputError, match="to_numpy"):
        partlat.score(a, b, partlat.weighted("vi", weights))
    repeated = partlat.exact(np.repeat(a, weights), np.repeat(b, weights))
    assert partlat.exact(a, b, partlat.weighted("vi", weights.to_numpy())) == repeated


@pytest.mark.parametrize("weight", [10**5, 2 * 10**6, 10**9])
def test_the_mean_by_chance_of_heavy_points(weight):
    # Each cell of a shuffle is hypergeometric. Sum over it, far past where its tails matter.
    n, rows, columns = 10 * weight, [3 * weight, 7 * weight], [weight, 9 * weight]
    k = np.arange(-12 * weight**0.5, 12 * weight**0.5).round() + 3 * weight // 10
    cells = np.array([k, rows[0] - k, columns[0] - k, rows[1] - columns[0] + k])
    steps = np.log(cells[1] * cells[2] / ((cells[0] + 1) * (cells[3] + 1)))
    logs = np.cumsum(steps) - steps
    chances = np.exp(logs - logs.max()) / np.exp(logs - logs.max()).sum()
    mean = chances @ (
        cells / n * np.log(np.outer(rows, np.float64(columns)).reshape(4, 1) / cells**2)
    ).sum(0)
    found = Measure("mean", lambda t: t.expected_vi)
    weights = [weight, 2 * weight, 7 * weight]
    assert score([0, 0, 1], [0, 1, 1], weighted(found, weights)) == pytest.approx(mean, rel=1e-13)


def test_ami_of_one_heavy_point_among_light_ones():
    # The light points hardly ever meet in a shuffle, so E[VI] is Ha + Hb, and AMI is NMI.
    a, b, weights = [0, 0, 1, 1], [0, 1, 1, 0], [10**14, 1, 1, 1]
    wanted = float(exact(a, b, weighted("nmi", weights)).evalf(30))
    assert score(a, b, weighted("ami", weights)) == pytest.approx(wanted, rel=1e-9)


@pytest.mark.parametrize("name", sorted(set(measures) - {"ami"}))
def test_floats_keep_their_digits_under_heavy_weights(name):
    a, b = [0, 0, 1, 1, 2], [0, 1, 1, 1, 2]
    uneven = weighted(name, [10**14, 1, 2, 1, 3])
    wanted = float(exact(a, b, uneven).evalf(40))
    assert score(a, b, uneven) == pytest.approx(
        wanted, rel=1e-9, abs=1e-14 if name == "cv_difference" else 0
    )
    if measures[name].range[1] < math.inf:  # it settles as the points grow many
        many, more = (weighted(name, [w * k for w in (3, 1, 2, 6, 1)]) for k in (10**12, 10**90))
        assert score(a, b, more) == pytest.approx(score(a, b, many), abs=1e-10)
