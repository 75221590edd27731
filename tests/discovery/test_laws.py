"""Laws against brute force: none fails, none follows from the others, and none is missing."""

import itertools
import math
import random
from functools import cache

import numpy as np
import pytest
import sympy
from brute_force import (
    assert_true_and_irredundant,
    cases_up_to,
    d,
    entropy,
    follows,
    four_terms,
    matrix_of,
    plain,
    size,
    top,
)
from reference import METRICS, coarsening, refinement, refines, together

import partlat
from partlat import InputError, TooLargeError, laws
from partlat.metrics.claims.discover.coefficients import Coefficients
from partlat.metrics.claims.discover.query import Query
from partlat.metrics.claims.discover.term_values import TermValues
from partlat.metrics.claims.language.parser import parse_term
from partlat.metrics.claims.language.tree import TRUE
from partlat.metrics.kinds.resolve import as_metric
from partlat.metrics.numbers.comparison import as_number
from partlat.metrics.numbers.intervals import are_independent, enclosed

FOUR = ["d(a, b)", "d(b, c)", "d(a, c)", "d(a & c, b)"]
FIVE_LAWS = {(1, 1, -1, 0), (1, -1, 1, 0), (-1, 1, 1, 0), (-1, -1, 1, 2), (1, 1, 1, -2)}


@cache
def two(first, second):
    return laws([first, second])


def coefficients(found):
    return {law.coefficients for law in found}


def assert_witnessed(found, values_of):
    """A sharp law's cases meet it, its families near it, and together they span its boundary."""
    for law, row in zip(found, matrix_of(found), strict=True):
        points = [np.array(values_of(*plain(case)), dtype=float) for case in law.cases]
        assert all(abs(point @ row) < 1e-9 for point in points), law.claim
        for family in law.families:
            kept = np.array([one is not None for one in family.limit])
            members = [kept * values_of(*plain(family.at(m))) for m in (3, 5)]
            slack = [one @ row / np.abs(one).sum() for one in members]
            assert -1e-9 < slack[1] < slack[0] + 1e-9, law.claim
            points.append(np.array([one or 0 for one in family.limit], dtype=float))
        if law.sharp and not law.is_equation:
            boundary = len(row) - sum(one.is_equation for one in found) - 1
            assert np.linalg.matrix_rank(np.reshape([*points, 0 * row], (-1, len(row)))) == boundary


@pytest.mark.parametrize("metric", ["vi", "mirkin", "van_dongen"])
def test_the_five_laws_of_a_triple(metric):
    found = laws(FOUR, metric)
    assert coefficients(found) == FIVE_LAWS
    assert found.complete
    assert all(law.status == "proved" and law.sharp and law.proof.verify() for law in found)
    assert partlat.prove(found[-1].claim, metric)
    assert_true_and_irredundant(found, [four_terms(*case, metric) for case in cases_up_to(3, 4)])
    assert_witnessed(found, lambda *case: four_terms(*case, metric))


def test_best_constants_that_are_met():
    found = two("van_dongen(a, b)", "classification_error(a, b)")
    assert coefficients(found) == {(-1, 1), (2, -1)}
    assert found.complete
    assert all(law.proof and law.sharp and law.cases and not law.families for law in found)


def test_a_constant_that_is_only_approached():
    found = two("mirkin", "classification_error")
    assert coefficients(found) == {(1, 0), (-1, 2)}
    assert found.complete
    assert all(law.proof and law.sharp and law.families and not law.cases for law in found)
    assert_witnessed(found, lambda a, b: [d(a, b, "mirkin"), d(a, b, "classification_error")])


@pytest.mark.parametrize("smaller", ["van_dongen", "mirkin"])
def test_sharpness_beside_a_term_that_outgrows_the_rest(smaller):
    """Every law without the 1 is met where a = b, and only the best is sharp."""
    terms = tuple(map(parse_term, [f"{smaller}(a, b)", "classification_error(a, b)", "1"]))
    values = TermValues(Query(as_metric("vi"), None, terms), terms, TRUE)
    pairs = [(-1, 2), (-1, 3)] if smaller == "mirkin" else [(2, -1), (3, -1)]
    best, loose = (
        values.showing_sharp(Coefficients((*pair, 0), (False,) * 3, 1), 2) for pair in pairs
    )
    assert (len(best), len(loose)) == (2, 1)
    if smaller == "mirkin":
        assert best[1].source.limit == (1, sympy.Rational(1, 2), None)


def values_with_noise(*texts, scale=1e-3):
    """Terms whose floats are wrong in the third digit, as they may be after much cancelling."""
    terms = tuple(map(parse_term, texts))
    values = TermValues(Query(as_metric("vi"), None, terms), terms, TRUE)
    noise = np.random.default_rng(0).normal(scale=scale, size=values.values.shape)
    values.values = values.values + noise * values.values.any(axis=1, keepdims=True)
    return values


def test_floats_do_not_decide_that_witnesses_are_independent():
    assert len(values_with_noise("d(a, b)", "d(b, a) / log(3)").spanning([], 2)) == 1
    assert len(values_with_noise("d(a, b)", "d(b, a) / log(n + 1)", scale=0).spanning([], 2)) == 2


def test_floats_do_not_decide_that_a_direction_is_reached():
    values = values_with_noise("d(a, b)", "d(b, a)")
    assert not values.reaches([], [Coefficients((1, -1), (False, False), 1)])
    assert values.reaches([], [Coefficients((2, -1), (False, False), 1)])


def test_floats_do_not_decide_that_witnesses_fill_a_plane(monkeypatch):
    half = values_with_noise("d(a, b) - d(b, top)", "d(a, top)")
    whole = values_with_noise("d(a, b) - d(b, top)", "d(a, top) - d(b, top)", scale=0)
    assert whole.fills([], 2)
    monkeypatch.setattr(f"{TermValues.__module__}.guessed_facets", lambda points: [])
    monkeypatch.setattr(f"{TermValues.__module__}.propose", lambda a, b, costs: costs)
    assert not half.fills([], 2)


def test_intervals_hold_exact_numbers_and_say_nothing_of_floats():
    log = sympy.log
    exact = [sympy.Rational(1, 3), log(3) - 1, log(3) / log(2), 1 / sympy.sqrt(2 + log(5))]
    for values in (exact, list(map(as_number, exact))):
        for bounds, value in zip(enclosed(values), exact, strict=True):
            low, high = (sympy.Rational(float(end)) for end in (bounds.a, bounds.b))
            assert low < value < high < low + sympy.Rational(1, 10**12)
    assert not are_independent([enclosed([1, 0]), enclosed([0, 0.5])])
    assert are_independent([enclosed([0.5, 1, 0]), enclosed([0.5, 1, 1])])


@pytest.mark.parametrize("metric", METRICS)
def test_the_range_of_a_distance(metric):
    found = laws(["d(a, b)", 1], metric)
    assert coefficients(found) == ({(1, 0)} if metric == "vi" else {(1, 0), (-1, 1)})
    assert found.complete


@pytest.mark.parametrize(("base", "constant"), [(None, 2 * sympy.log(2)), (2, 2)])
def test_a_constant_with_a_logarithm(base, constant):
    found = laws(["vi", "classification_error"], base=base)
    assert coefficients(found) == {(0, 1), (1, -constant)}
    assert found.complete


def test_a_false_facet_of_the_small_cases_is_not_reported():
    found = laws(["d(a, b)", "d(a, top)", "d(a & b, top)"], "van_dongen")
    assert not follows((-1, -1, 2), found)
    values = [
        [d(*pair, "van_dongen") for pair in ((a, b), (a, top(a)), (refinement(a, b), top(a)))]
        for a, b in cases_up_to(2, 5)
    ]
    assert_true_and_irredundant(found, values)


def test_equations_come_first():
    found = laws(["d(a, b)", "d(b, c)", "d(a, c)"], assuming="a <= b <= c")
    assert [(law.is_equation, law.coefficients) for law in found] == [
        (True, (1, 1, -1)),
        (False, (1, 0, 0)),
        (False, (0, 1, 0)),
    ]
    assert found.complete
    assert found[0].claim == "a <= b and b <= c => d(a, c) == d(a, b) + d(b, c)"
    assert partlat.find(found[1].equality, n=2)


def test_terms_that_are_always_zero_or_repeated():
    found = laws(["d(a, a)", "d(a, b)", "2 * d(b, a)"])
    assert [law.claim for law in found] == [
        "d(a, a) == 0",
        "2 * d(b, a) == 2 * d(a, b)",
        "0 <= d(a, b)",
    ]
    assert found.complete
    assert laws(["d(a, a)"]).complete


def test_an_equation_of_the_small_cases_only():
    (law,) = laws(["max(n - 7, 0)"])
    assert (law.is_equation, law.coefficients) == (False, (1,))


def test_terms_of_either_sign():
    free = laws(["d(a, b) - d(b, c)", "d(a, b) - d(a, c)"])
    assert (len(free), free.complete) == (0, True)
    half = laws(["d(a, b) - d(b, c)", "d(a, top)"])
    assert (coefficients(half), half.complete) == ({(0, 1)}, True)


def test_a_measure_of_ones_own_is_proved():
    lost = partlat.Measure("lost", lambda t: t.ratio(t.n - t.row_maxima, t.n))
    found = laws(["lost(a, b)", "classification_error(a, b)"], measures=[lost])
    assert (coefficients(found), found.complete) == ({(1, 0), (-1, 1)}, True)
    assert partlat.prove(found[-1].claim, measures=found.measures)


@pytest.mark.slow
def test_where_the_prover_cannot_follow_a_law_is_open():
    found = laws(["d(a, b)", "d(a, a & b)"], lambda a, b: 2 * len(a & b) - len(a) - len(b))
    assert coefficients(found) == {(0, 1), (1, -1)}
    assert all(law.status == "open" and law.proof.n >= 4 for law in found)
    assert not found.complete
    assert "open, holds for n ≤" in str(found)
    assert (-1, 0) in found.unreached
    assert (1, 0) not in found.unreached


@pytest.mark.slow
def test_floats_show_nothing_to_be_sharp():
    rounded = partlat.Measure("rounded", lambda t: 1 - float((t.counts**2).sum()) / t.n**2)
    found = laws(["d(a, top)", "d(a, b)"], rounded)
    assert (-1, 1) in coefficients(found)
    assert not found.complete
    assert not any(law.sharp for law in found if law.coefficients == (-1, 1))


def test_weights():
    weights = {"x": 1, "y": 2, "z": 4}
    found = laws(["d(a, b)", "d(b, c)", "d(a, c)"], partlat.weighted("mirkin", weights))
    assert (len(found), found.complete) == (3, True)
    assert all(case["a"].elements == tuple(weights) for law in found for case in law.cases)


def _random_terms(generator):
    parts = {
        "a": lambda a, b: a,
        "b": lambda a, b: b,
        "a & b": refinement,
        "a | b": coarsening,
        "top": lambda a, b: top(a),
    }
    pool = {"1": lambda a, b: 1, "n": lambda a, b: size(a)}
    for x, y in itertools.combinations(parts, 2):
        pool[f"blocks({x})"] = lambda a, b, x=x: len(parts[x](a, b))
        pool[f"entropy({x})"] = lambda a, b, x=x: entropy(parts[x](a, b))
        for name in METRICS:
            pool[f"{name}({x}, {y})"] = lambda a, b, x=x, y=y, name=name: d(
                parts[x](a, b), parts[y](a, b), name
            )
    pool["mirkin_raw(a, b)"] = lambda a, b: len(together(a) ^ together(b))
    return {name: pool[name] for name in generator.sample(sorted(pool), 3)}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:in entropy")  # a term may be the entropy of a join
@pytest.mark.parametrize("seed", [0, 1, 3, 4, 5])  # 2 gives a curved boundary, and takes a minute
def test_random_terms(seed):
    terms = _random_terms(random.Random(seed))
    found = laws(list(terms), assuming="a <= b" if seed % 4 == 0 else "a == a and b == b")
    cases = [case for case in cases_up_to(2, 5) if seed % 4 or refines(*case)]

    def values_of(a, b):
        return [term(a, b) for term in terms.values()]

    assert_true_and_irredundant(found, [values_of(*case) for case in cases])
    assert_witnessed(found, values_of)
    assert not found.complete or all(law.proof.verify() and law.sharp for law in found)


@pytest.mark.parametrize("metric", ["vi", "mirkin"])
def test_a_complete_list_implies_each_true_law_and_no_false_one(metric):
    found = laws(FOUR, metric)
    values = np.array([four_terms(*case, metric) for case in cases_up_to(3, 4)])
    for row in itertools.product((-1, 1, 2), (-1, 0, 1), (-1, 0, 1), (-2, -1, 2)):
        assert follows(row, found) == ((values @ row).min() > -1e-9), row


@pytest.mark.parametrize(
    ("terms", "options", "error", "words"),
    [
        (["d(a, b)"] * 7, {}, TooLargeError, "7 terms"),
        (["d(a, b)", "d(c, e)", "d(f, a)"], {}, TooLargeError, "5 variables"),
        ([], {}, InputError, "no terms"),
        ("mirkin", {"metric": "vi"}, InputError, "must be a list"),
        (["vi"], {"metric": "mirkin"}, InputError, "no term uses d"),
        (["a"], {}, InputError, "partition"),
        (["d(a, b) <= 1"], {}, InputError, "statement"),
        (["mirkn"], {}, InputError, "mirkin"),
        ([math.log], {}, InputError, "`measures`"),
        (["1 / d(a, b)"], {}, InputError, "no finite value.*assuming"),
        (["d(a, b)"], {"assuming": "a < a"}, InputError, "no case of up to"),
        (["d(a, b)"], {"assuming": True}, InputError, "must be text"),
    ],
)
def test_refusals(terms, options, error, words):
    with pytest.raises(error, match=words):
        laws(terms, **options)


def test_symbols_are_refused():
    metric = partlat.weighted("mirkin", {"x": sympy.Symbol("p", positive=True), "y": 1})
    with pytest.raises(InputError, match="numbers in place of"):
        laws(["d(a, b)"], metric)


def test_following_the_advice_on_division():
    found = laws(["d(a, a & b) / d(a, b)", "1"], "mirkin", assuming="a != b")
    assert coefficients(found) == {(1, 0), (-1, 1)}
