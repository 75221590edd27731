"""`check` under weighted, symbolic and sampled values."""

from fractions import Fraction

import pytest
import sympy

import partlat
from partlat import InputError, Measure, Partition, TooLargeError, check, properties, weighted

WEIGHTS = dict(zip("wxyz", map(Fraction, ("1/2", "1/4", "1/8", "1/8")), strict=True))
Q = sympy.Symbol("q", positive=True)


def tsallis(t):
    def entropy(sizes):
        return (1 - sum(sympy.Rational(int(size), t.n) ** Q for size in sizes)) / (Q - 1)

    return 2 * entropy(t.counts) - entropy(t.row_sizes) - entropy(t.column_sizes)


def test_a_weighted_measure_is_tried_on_its_own_elements():
    vi = weighted("vi", WEIGHTS)
    verdict = check(vi, "triangle")
    assert (verdict.n, verdict.cases, verdict.is_exact) == (4, 15**3, True)
    assert "all partitions of wxyz" in str(verdict) and "no others were tried" in str(verdict)
    assert check(vi, "d(a, top) == entropy(a)") and check(
        vi, "d(a, b) >= entropy(a & c, given=b & c)"
    )
    failed = check(vi, "a | b in between(a, b)")
    a, b = failed.witness
    assert failed.gap == partlat.collinear(a, a | b, b, metric=vi, ordered=True).gap != 0
    assert partlat.prove("triangle", weighted("rajski", WEIGHTS)).status == "proved"


def test_axioms_that_count_points_count_weights():
    metrics = {name: weighted(name, WEIGHTS) for name in ("vi", "mirkin")}
    table = properties(metrics, ["A4", "A4.M", "A5", "A5.D", "path", "n-invariance"])
    assert table.to_csv().splitlines()[1:] == [
        "vi,yes,no (4),yes,no (4),yes,n/a",
        "mirkin,no (4),yes,no (4),yes,yes,n/a",
    ]
    assert "elements that have weights: vi, mirkin" in str(table)
    assert table["vi", "A5"].cases == 2  # the top, and w|xyz


def test_sizes_that_weights_rule_out():
    with pytest.raises(InputError, match="for 4 elements"):
        check(weighted("vi", WEIGHTS), "A1", 3)
    with pytest.raises(TooLargeError, match="weighted"):
        check(weighted("vi", range(1, 9)), "A1")


def test_a_parameter_stays_a_symbol():
    metric = Measure("tsallis", tsallis)
    assert check(metric, "A3", 3).is_exact and check(metric, "AR", 3)
    assert "except any that make a divisor 0" in str(check(metric, "A3", 3))  # as q = 1 does
    verdict = check(metric, "A4", 3)
    assert verdict.n == 3 and verdict.gap.free_symbols == {Q} and "q" in str(verdict)
    # Of order 2 it is Mirkin's metric, and it tends to VI as the order goes to 1.
    assert verdict.gap.subs(Q, 2) == check("mirkin", "A4", on=verdict.witness).gap
    assert abs(verdict.gap.subs(Q, 1 + Fraction(1, 10**9)).evalf(30)) < 1e-8
    undecided = check(metric, "d(a, b) <= 1", 3)
    assert not undecided.applies and "Put numbers in place of q" in str(undecided)


def test_symbolic_weights():
    p, q, r = symbols = sympy.symbols("p q r", positive=True)
    metric = weighted("mirkin", dict(zip("abc", symbols, strict=True)))
    assert check(metric, "a & b in between(a, b)")
    verdict = check(metric, "a | b in between(a, b)")
    assert sympy.simplify(verdict.gap - 4 * q * r / (p + q + r) ** 2) == 0


def test_sampled_values_are_called_so():
    on = (Partition.uniform(60, 3), [0, 1, 2, 3, 4] * 12)
    verdict = check(partlat.adjust("jaccard"), "A1", on=on)
    assert verdict.precision == "sampled" and "sampled" in str(verdict)


def test_a_pass_with_symbols_says_that_it_is_for_all_their_values():
    symbolic = weighted("mirkin", sympy.symbols("p q r", positive=True))
    for claim in ("A3", "AR"):
        assert "for all values of the symbols" in str(check(symbolic, claim))
        assert "symbols" not in str(check(weighted("mirkin", WEIGHTS), claim))


def test_a_failure_on_sampled_values_says_so_too():
    on = (Partition.uniform(40, 4), [0, 1, 2, 3, 4] * 8)
    verdict = check(partlat.adjust("jaccard", samples=50), "A3", on=on)
    assert not verdict and verdict.precision == "sampled" and "sampled" in str(verdict)


def test_the_greater_of_two_formulas_does_not_apply():
    shares = weighted("mirkin", sympy.symbols("p q r", positive=True))
    assert not check(shares, "d(a, b) <= max(d(a, b), d(a, top))").applies


def test_a_value_and_a_derivation_write_a_formula_alike():
    shifted = Measure("shifted", lambda t: 1 - 2**Q)
    assert "= 1 − 2^q" in str(check(shifted, "d(a, a) == 0", 1))
    solution = partlat.solve(["A2", "A3", "A4(q)", "A5(1 - K**(1 - q))"], 2, prove=True)
    assert "g(n) = 1 − n^(1 − q)" in str(solution.proof)
