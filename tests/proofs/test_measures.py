"""Claims about any measure, and between measures."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

import partlat
from partlat import Measure, prove
from partlat.metrics.claims.prove.prover import certify

KNOWN = json.loads((Path(__file__).parent / "measure_claims.json").read_text("utf-8"))
PROVED = [row["claim"] for row in KNOWN["claims"] if row["answer"] == "proved"]
REFUTED = [(row["claim"], row["answer"]) for row in KNOWN["claims"] if row["answer"] != "proved"]


@pytest.mark.parametrize("claim", PROVED)
def test_the_known_theorems(claim):
    assert prove(claim).verify()


@pytest.mark.parametrize(("claim", "n"), REFUTED)
def test_the_known_counterexamples(claim, n):
    proof = prove(claim)
    assert (proof.status, proof.n, proof.reason) == ("refuted", n, None)
    assert proof.minimal or n > 6


@pytest.mark.parametrize("name", KNOWN["triangle"])
def test_the_triangle_inequality_is_proved_from_the_formula_alone(name):
    known = partlat.measures[name]
    stranger = Measure("stranger", lambda t: known.f(t), direction=known.direction)
    assert prove("triangle", stranger).verify()


def test_a_namesake_gets_nothing_from_its_name():
    assert prove("triangle", Measure("vi", lambda t: t.disagreements**2)).status == "refuted"
    assert not certify("triangle", "nmi")


@pytest.mark.parametrize(
    ("claim", "metric"),
    [
        ("2 * log(2) * mirkin(a, b) <= vi(a, b)", "vi"),
        ("2.77 * van_dongen(a, b) <= vi(a, b)", "vi"),
        ("a != b => d(a, b) >= 2 / n**2", "mirkin"),
        ("a != b => entropy(a, given=b) / d(a, b) <= 1", "vi"),
        ("blocks(a) > 1 => blocks(a) >= 2", "vi"),
        ("blocks(a) <= 4 => entropy(a) <= log(4)", "vi"),
        ("d(a, top) <= 1 - 1 / blocks(a)", "mirkin"),
        ("d(a, bottom) == n - blocks(a)", "split_join"),
        ("fowlkes_mallows(a, b) == fowlkes_mallows(b, a)", "vi"),
        ("A5.D", "mirkin"),
        ("metric", "hops"),
        ("A4.M", "mirkin"),
        ("d(a, c) <= 10**30 * d(a, b) + d(b, c)", "vi"),
        ("d(a, c) <= (1 + 10**-40) * d(a, b) + d(b, c)", "van_dongen"),
        ("d(a, b) <= 10**200", "mirkin"),
        ("10**-60 * d(a, b) <= 10**60 * d(a, b) + d(a, c)", "vi"),
    ],
)
def test_further_theorems(claim, metric):
    assert certify(claim, metric).verify()


@pytest.mark.parametrize(
    "claim",
    [
        "d(a, b) / d(a, b) == 1",
        "not (1 / d(a, b) < 0)",
        "0 * log(d(a, b)) == 0",
        "2.773 * van_dongen(a, b) <= vi(a, b)",
        "d(a, c) <= (1 - 10**-40) * d(a, b) + d(b, c)",
        "blocks(a) > 3/2 => blocks(a) >= 5/2",
        "a != b => mirkin(a, b) > 2 / n**2",
        "entropy(a) < log(blocks(a))",
        "wallace(a, a) == wallace(bottom, top)",
    ],
)
def test_near_misses_have_no_certificate(claim):
    assert not certify(claim) and not partlat.check("vi", claim, 3)


def test_logarithms_follow_the_base():
    bound = "4 * van_dongen(a, b) <= vi(a, b)"
    assert prove(bound, base=2).verify() and "in nats" in str(prove(bound, base=2))
    assert prove(bound).status == "refuted"
    assert prove("d(a, b) <= log(n)", base=2.5).verify()
    assert "log 2" not in str(prove("triangle", base=2))


def test_a_measure_of_your_own_goes_by_its_name():
    mine = Measure("mine", lambda t: max(t.rows_given_columns, t.columns_given_rows), unit="nats")
    assert prove("mine(a, b) <= vi(a, b) <= 2 * mine(a, b)", measures=[mine], base=2).verify()
    assert prove("metric", mine).verify()


def test_a_formula_is_read_again_each_time():
    factor = [1]
    mine = Measure("mine", lambda t: factor[0] * t.disagreements)
    proof = prove("d(a, b) >= 0", mine)
    assert proof.verify()
    factor[0] = -1
    assert not proof.verify() and prove("d(a, b) >= 0", mine).status == "refuted"


def swallowing(t):
    try:
        return -1 if len(t.counts) > 1_000 else 0
    except BaseException:
        return 0


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        (lambda t: len(t.counts), "cells or sizes one by one"),
        (swallowing, "cells or sizes one by one"),
        (lambda t: math.log(t.n), "more with a statistic than arithmetic"),
        (lambda t: {10**9: -1}.get(t.n, 0), "more with a statistic than arithmetic"),
        (lambda t: -1 if isinstance(t.n, int) and t.n > 100 else 0, "treats real tables otherwise"),
        (lambda t: 1 if t.ratio(1, t.n) >= 0.1 else 0, "a float only approximates"),
        (lambda t: 1 / 3 * t.disagreements, "write it as a Fraction"),
        (lambda t: 0 if t.matched / t.n * 100 >= 57 else 1, "a rounded float decide"),
    ],
)
def test_a_formula_that_cannot_be_followed_stays_open(formula, words):
    proof = prove("d(a, a) >= 0", Measure("mine", formula), tries=0)
    assert (proof.status, proof.reason) == ("open", "outside the prover") and words in str(proof)


def test_plain_division_and_short_decimals_are_read():
    assert certify("triangle", Measure("mine", lambda t: 0.3 * (t.n - t.matched) / t.n)).verify()


def test_a_converse_that_needs_no_step_is_mentioned():
    assert "converse" in str(prove("d(a, b) == entropy(a) + entropy(b) <=> independent(a, b)"))
    both = "b in between(a, c) <=> a & c <= b and independent(a, c, given=b)"
    assert "converse" not in str(prove(both))


def test_a_branch_for_large_tables_counts():
    late = Measure("late", lambda t: -1 if t.n > 10**9 else t.disagreements)
    assert not certify("d(a, b) >= 0", late)
    assert certify("n <= 1000 => d(a, b) >= 0", late).verify()


def recall(t):
    return t.ratio(t.pairs_in_both, t.pairs_in_rows)


@pytest.mark.parametrize(
    "claim",
    [
        "d(a, b) >= 0 or a == bottom",
        "d(a, b) > 5 => a <= top",
        "a != bottom => d(a, b) >= 0",
        "mine(a, b) > 5 => d(a, e, metric=vi) >= 0",
    ],
)
def test_nothing_is_proved_of_a_measure_that_may_have_no_value(claim):
    mine = Measure("mine", recall)
    with pytest.raises(partlat.InputError, match="ZeroDivisionError"):
        partlat.check(mine, claim, 3, measures=[mine])
    with pytest.raises(partlat.InputError, match="ZeroDivisionError"):
        prove(claim, mine, measures=[mine])
    whole = Measure("mine", recall, undefined=0)
    assert prove(claim, whole, measures=[whole]).verify()


def test_a_value_that_is_missing_only_at_a_large_size_counts():
    pole = [0]
    mine = Measure("mine", lambda t: t.ratio(t.disagreements, t.n - pole[0]))
    claim = "d(a, b) > 5 => a <= top"
    proof = certify(claim, mine)
    assert proof.verify()
    pole[0] = 1_000
    assert not proof.verify() and not certify(claim, mine)
    assert not certify("b in between(a, c) or a <= top", mine)
    assert certify(f"n < 1000 => ({claim})", mine).verify()


def test_an_open_claim_gives_its_reason():
    zhang_yeung = (
        "2 * mutual_information(c, e) <= mutual_information(a, b) + mutual_information(a, c & e) "
        "+ 3 * mutual_information(c, e, given=a) + mutual_information(c, e, given=b)"
    )
    assert prove(zhang_yeung, tries=0).reason == "no certificate"
    assert prove("purity(a, b)**40 <= 1", tries=0).reason == "limit reached"
    monotone = prove("monotone", tries=0)
    assert monotone.to_dict()["reason"] == "outside the prover"
    assert "Read as: its hypothesis => d(r, b) < d(r, c)" in str(monotone)


def test_weights_allow_only_the_facts_that_hold_for_them():
    import sympy

    whole, symbols = {"a": 1, "b": 2, "c": 3}, sympy.symbols("p q r", positive=True)
    assert "any whole weights" in str(prove("triangle", partlat.weighted("rand", whole)))
    for weights in (whole, [Fraction(1, 7), 0.5, 2], symbols):
        assert "for any weights" in str(prove("triangle", partlat.weighted("vi", weights)))
        for claim in ("d(a, bottom) == 1 - blocks(a) / n", "d(a, b) <= 1 - 1 / n"):
            assert not certify(claim, partlat.weighted("classification_error", weights))
    # With no weights, the bottom joins no pair.
    claim = "d(bottom, top) == 1"
    assert certify(f"top != bottom => {claim}", "jaccard")
    assert not certify(f"top != bottom => {claim}", partlat.weighted("jaccard", whole))


def test_a_proved_law_is_cited():
    proof = prove("d(a, e) <= d(a, b) + d(b, c) + d(c, e)", "rajski")
    assert [step.reason for step in proof.steps] == ["the triangle inequality"] * 2
    assert proof.verify() and "It cites" in str(proof)
    assert not certify("d(a, e) <= d(a, b) + d(b, c) + d(c, e)", "nmi")


def test_cases_that_differ_by_renaming_are_proved_once():
    proof = prove("abs(d(a, b) - d(b, c)) <= d(a, c)")
    assert {step.part for step in proof.steps} == {0} and "in place of" in str(proof)
    assert proof.verify()
