"""`solve(prove=True)`: what axioms force for every n."""

import dataclasses
import json
import math
import pickle
import random
import subprocess
from collections import Counter
from fractions import Fraction

import pytest
import sympy

import partlat
from partlat import InputError, solve

TSALLIS = ["A2", "A3", "A4(q)", "A5(1 - K**(1 - q))"]


def by_hand(term, a, b):
    """Σ term(share) over the blocks of a and of b, less twice that over their cells."""
    sums = [
        sum(term(Fraction(size, len(a))) for size in Counter(labels).values())
        for labels in (a, b, zip(a, b, strict=True))
    ]
    return sums[0] + sums[1] - 2 * sums[2]


def largest_cells(a, b):
    best = Counter()
    for (row, _), count in Counter(zip(a, b, strict=True)).items():
        best[row] = max(best[row], count)
    return Fraction(sum(best.values()), len(a))


def cells_in_rows(a, b):
    """Σ share·(cells − 1) over the rows."""
    cells = Counter(row for row, _ in set(zip(a, b, strict=True)))
    return sum(Fraction(size, len(a)) * (cells[row] - 1) for row, size in Counter(a).items())


def pairs(count=8, n=60):
    rng = random.Random(0)
    return [
        tuple([rng.randrange(k) for _ in range(n)] for k in rng.sample(range(1, 8), 2))
        for _ in range(count)
    ]


@pytest.mark.parametrize(
    ("axioms", "expected"),
    [
        ("A1 A2 A3 A4 A5", lambda a, b: by_hand(lambda p: p * math.log(p), a, b)),
        ("A1 A3 A4 A2.D", lambda a, b: 1 - (largest_cells(a, b) + largest_cells(b, a)) / 2),
        ("A1 A2 A3 A4.M A5.D", lambda a, b: by_hand(lambda p: p**2, a, b)),
        ("AR A3 A4.M span", lambda a, b: by_hand(lambda p: p**2, a, b)),
        ("A2 A3 A4(3) A5(1-1/K**2)", lambda a, b: by_hand(lambda p: p**3, a, b)),
        ("A2 A3 A4(0) A5(K-1)", lambda a, b: -by_hand(lambda p: 1, a, b)),
        ("A2 A3 A4(1/2) A5(K**(1/2)-1)", lambda a, b: -by_hand(math.sqrt, a, b)),
        ("A3 CA d(top,c)==blocks(c)-1", lambda a, b: cells_in_rows(a, b) + cells_in_rows(b, a)),
    ],
)
def test_a_unique_solution_is_proved_and_works_at_any_size(axioms, expected):
    s = solve(axioms.split(), 4, prove=True)
    assert (s.status, s.proof.status, s.proof.verify()) == ("unique", "proved", True)
    for a, b in pairs():
        assert partlat.score(a, b, s.measure) == pytest.approx(float(expected(a, b)), abs=1e-12)
        assert float(s.distance(a, b)) == pytest.approx(float(expected(a, b)), abs=1e-12)


def test_the_formula_holds_a_symbol():
    s = solve(TSALLIS, prove=True)
    assert s.status == "unique" and s.verify() and s.free == ()
    a, b = pairs(1)[0]
    assert s.distance(a, b).subs("q", 3) == by_hand(lambda p: p**3, a, b)
    shares = {"a": [Fraction(1, 2)] * 2, "b": [Fraction(1)], "p": [Fraction(1, 2)] * 2}
    terms = s.formula.subs(
        {sympy.Symbol(k, integer=True): v for k, v in zip("KLM", (2, 1, 2), strict=True)}
    )
    values = {sympy.IndexedBase(k)[i + 1]: x for k in shares for i, x in enumerate(shares[k])}
    assert terms.doit().subs(values).subs("q", 2) == Fraction(1, 2)
    with pytest.raises(InputError, match="prove=True"):
        solve(TSALLIS)


def test_an_answer_that_depends_on_a_symbol_says_how():
    with pytest.raises(InputError, match="depends on q"):
        solve(["A2", "A3", "A4(q)", "A5"], prove=True)
    assert solve(["A2", "A3", "A4(1/2)", "A5"], prove=True).status == "inconsistent"


@pytest.mark.parametrize("power", ["1/(q - 1)", "(q - 1)/(q - 1)", "q**(-1/2)", "q**r", "q**-2"])
def test_a_power_must_have_a_value_whatever_its_symbols_are(power):
    with pytest.raises(InputError, match="no value for some values of its symbols"):
        solve(["A3", f"A4({power})", "A2.D"], 3, prove=True)


def test_a_divisor_is_not_assumed_to_differ_from_zero():
    with pytest.raises(InputError, match="needs q − 1 ≠ 0"):
        solve(["A2", "A3", "A4(q)", "A5((1 - K**(1 - q))/(q - 1))"], 3, prove=True)
    cancelled = solve(["A2", "A3", "A4", "A5(log(K) * (q - 1)/(q - 1))"], 3, prove=True).proof
    assert cancelled.status == "open" and "needs q − 1 ≠ 0" in str(cancelled)
    # These divisors are never 0.
    assert solve(["A2", "A3", "A4", "A5(log(K) / 2**q)"], 3, prove=True).proof
    assert solve(["A2", "A3", "A4(q**2/2)", "A5(1 - 1/K**(q**2/2 - 1))"], 3, prove=True).proof


def test_the_steps_are_found_however_the_axioms_are_written():
    axioms = [
        "d(x, y) == d(y, x)",
        "x & y in between(x, y)",
        "z <= y <= x => collinear(x, y, z, ordered=True)",
        partlat.Axiom("mine", "u <= v => 2 * d(u, v) == 2 * blockwise(v, u, within=v, power=2)"),
        "n * d(bottom, top) == n - 1",
    ]
    s = solve(axioms, 4, prove=True)
    assert s.proof and s.formula == solve(["A2", "A3", "A4.M", "A5.D"], 4, prove=True).formula
    # Without symmetry, a line through the refinement is weaker than A3.
    assert solve(axioms[1:], 4, prove=True).proof.status == "open"


def test_a_name_alone_proves_nothing():
    false_name = partlat.Axiom("A3", "d(a, b) == d(b, a)")
    s = solve(["A2", false_name, "A4", "A5"], 4, prove=True)
    assert (s.proof.status, s.proof.reason, s.formula) == ("open", "outside the prover", None)


def test_the_answer_agrees_with_the_linear_system_for_random_weights_and_scales():
    rng, seen = random.Random(1), Counter()
    for _ in range(8):
        q, factor = rng.randrange(4), rng.choice(["1", "2", "-1/3"])
        h = rng.choice([f"1 - K**({1 - q})", f"1 - K**({1 - q})", "log(K)", "K - 1", "1 - 1/K"])
        axioms = ["A2", "A3", f"A4({q})", f"A5({factor} * ({h}))"]
        s = solve(axioms, 4, prove=True)
        assert s.proof.verify() and "g(n)" in str(s.proof)
        assert s.status == solve(axioms, 4).status
        seen[s.status] += 1
    assert seen["unique"] and seen["inconsistent"]


def test_a_clash_past_n_is_not_proved_away():
    s = solve(["A2", "A3", "A4", "A5.D"], 3, prove=True)
    assert (s.status, s.proof.status, s.formula) == ("unique", "open", None)
    assert "n = 4" in str(s.proof)
    # This scale is the logarithm up to K = 5, so the linear system sees nothing wrong.
    late = "A5(log(K) + (K - 1) * (K - 2) * (K - 3) * (K - 4) * (K - 5))"
    s = solve(["A2", "A3", "A4", late], 5, prove=True)
    assert (s.status, s.matches, s.proof.status) == ("unique", ("vi",), "open")
    assert "n = 6" in str(s.proof)


@pytest.mark.parametrize(
    "axiom",
    [
        "A5(log(K) * (K - 50) / (K - 50))",
        "n < 50 => d(top, c) == entropy(c)",
    ],
)
def test_a_scale_with_a_gap_stays_open(axiom):
    s = solve(["A2", "A3", "A4", axiom], 4, prove=True)
    assert (s.status, s.proof.status) == ("unique", "open")


def test_a_further_axiom_goes_to_the_prover():
    five = ["A2", "A3", "A4", "A5"]
    s = solve([*five, "triangle"], 4, prove=True)
    assert s.proof.verify() and "It satisfies triangle" in str(s.proof)
    s = solve([*five, "d(a, b) <= 3/2"], 4, prove=True)  # log 4 < 3/2 < log 5
    assert (s.status, s.proof.status) == ("unique", "open") and "n = 5" in str(s.proof)


def test_families():
    for axioms in (["A3", "A4"], ["A2", "A3", "A4"], ["A2", "A3", "A4(3)", "A5.H"]):
        s = solve(axioms, 4, prove=True)
        assert s.status == "family" and s.proof.verify() and "Lemma 8" not in str(s)
    assert solve(["A2", "A3", "A4(3)", "A5.H"], 6).dimension == 2  # h(5) is bounded, not yet fixed
    assert "Lemma 8" in str(solve(["A2", "A3", "A4", "A5.H"], 4, prove=True))
    assert solve(["A2", "A3", "A4", "triangle"], 4, prove=True).proof.status == "open"


def test_any_clash_is_a_proof():
    s = solve(["span", "A5"], 3, prove=True)
    assert s.status == "inconsistent" and s.proof.verify()


def test_bits():
    s = solve(["A2", "A3", "A4", "A5"], 4, prove=True, base=2)
    assert s.distance([0] * 16, list(range(16))) == 4
    assert partlat.score([0] * 16, list(range(16)), s.measure, base=2) == pytest.approx(4)
    assert partlat.exact("ab", "a|b", s.measure) == sympy.log(2)


@pytest.mark.parametrize(
    ("axioms", "base", "expected"),
    [
        (["A3", "A4", "d(top, c) == entropy(c) / (1 + entropy(c))"], 2, 1 / 2),
        (
            ["A3", "A4(1/2)", "d(top, c) == entropy(c) + 1 - largest_share(c)"],
            10,
            math.log10(2) + 0.5,
        ),
        (["A3", "A4(log(3))", "A2.D"], 2, 1 / 4),
    ],
)
def test_a_formula_that_is_no_sum_of_logarithms_keeps_its_base(axioms, base, expected):
    s = solve(axioms, 3, prove=True, base=base)
    assert float(s.distance("ab", "a|b")) == pytest.approx(expected)


@pytest.mark.parametrize(
    "more",
    [
        ["A5", "1 / (n - 7) > 0 => d(a, b) == d(b, a)"],  # it divides by zero at n = 7
        ["A5.H", partlat.Axiom("A5.H", "n > 8 => d(top, bottom) == -1")],
    ],
)
def test_an_axiom_that_fails_only_at_a_larger_n_is_not_passed_over(more):
    assert solve(["A2", "A3", "A4", *more], 3, prove=True).proof.status == "open"


def test_a_forged_proof_does_not_verify():
    proof = solve(["A2", "A3", "A4", "A5"], 4, prove=True).proof
    other = solve(["A2", "A3", "A4.M", "A5.D"], 4, prove=True).proof
    body = proof._derivation
    forged = dataclasses.replace(body.theorem, candidate=other._derivation.theorem.candidate)
    assert not dataclasses.replace(proof, claim=other.claim).verify()
    body = dataclasses.replace(body, theorem=forged)
    assert not dataclasses.replace(proof, _derivation=body).verify()


def test_a_solution_travels():
    s = solve(["A3", "A4", "A2.D"], 4, prove=True)
    assert pickle.loads(pickle.dumps(s)).distance("abcde", "abc|de") == Fraction(1, 5)
    data = json.loads(s.to_json())
    assert data["proof"]["status"] == "proved" and data["formula"] == str(s.formula)


def test_the_command(command):
    done = command("solve", "A2", "A3", "A4(3)", "A5(1 - 1/K**2)", "-n", "4", "--prove")
    assert done.returncode == 0 and "Proved for every n: exactly one" in done.stdout


def test_the_derivations_compile(need, tmp_path):
    for k, axioms in enumerate((TSALLIS, ["A3", "A4", "A2.D"], ["A2", "A3", "A4", "A5.H"])):
        path = solve(axioms, 4, prove=True).proof.save(tmp_path / f"proof{k}.tex")
        line = [need("pdflatex"), "-halt-on-error", path.name]
        done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


def test_footnote_4_on_the_smallest_shape():
    weaker = ["A3", "A4", "A5((1 - 1/K)/2)"]
    assert solve([*weaker, "influence"], 5).bounds("abc", "ab|c")[1] == Fraction(1, 6)
    assert solve(weaker, 5).bounds("abc", "ab|c") == (-sympy.oo, sympy.oo)
