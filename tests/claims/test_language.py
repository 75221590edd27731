"""Claims as text: what they mean, how mistakes are shown, and where they can be used."""

import json
import pickle
import random
import warnings

import pytest
import random_claims as rc
import reference as ref

import partlat
from partlat import Axiom, InputError, TooLargeError, check, prove, solve
from partlat.metrics.claims.language.parser import parse
from partlat.metrics.claims.language.printer import as_data, typed


@pytest.mark.parametrize("metric", ref.METRICS)
@pytest.mark.parametrize("names", ["ab", "abc", "abce"])
def test_check_agrees_with_brute_force(metric, names):
    claims = rc.Claims(random.Random(metric + names), names, entropy=True)
    for _ in range(4):
        claim = claims.conditional()
        verdict = check(metric, rc.text(claim), 4)
        assert (None if verdict else verdict.n) == rc.first_failure(claim, names, metric, 4)
        assert verdict.is_exact


def test_one_instance_agrees_with_brute_force():
    rng = random.Random(1)
    members = list(partlat.Lattice("abcde"))
    for _ in range(80):
        claim, metric = rc.Claims(rng, entropy=True).statement(2), rng.choice(ref.METRICS)
        values = dict(zip("abc", rng.choices(members, k=3), strict=True))
        on = tuple(values[name] for name in parse(rc.text(claim)).variables or "a")
        assert check(metric, rc.text(claim), on=on).holds == rc.holds_on(claim, values, metric)


@pytest.mark.parametrize("option", ["", "ordered", "closed"])
def test_collinear_in_a_claim_is_the_function(option):
    rng = random.Random(2)
    members = [partlat.Partition(p) for p in ("abcd", "ab|cd", "ac|bd", "a|b|c|d", "ab|c|d")]
    claim = f"collinear(a, b, c, e, f{f', {option}=True' * bool(option)})"
    loops = [rng.choices(members, k=5) for _ in range(8)]
    loops.append([members[i] for i in (0, 1, 1, 3, 2)])
    loops.append([members[i] for i in (0, 1, 1, 4, 3)])
    expected = [
        partlat.collinear(*one, **{option or "ordered": bool(option)}).holds for one in loops
    ]
    assert [check("vi", claim, on=one).holds for one in loops] == expected
    assert len(set(expected)) == 2


def test_a_tree_is_written_as_it_is_read():
    claims = rc.Claims(random.Random(3), entropy=True)
    for _ in range(60):
        tree = parse(rc.text(claims.statement(2)))
        assert parse(typed(tree)) == tree
        assert json.loads(json.dumps(as_data(tree)))["text"] == typed(tree)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("a<=b or b<=c => c<=a <=> a==c", "((a<=b or b<=c) => c<=a) <=> a==c"),
        ("a<=b <=> b<=c and not c<=a => a==c", "a<=b <=> ((b<=c and (not c<=a)) => a==c)"),
        ("a | b & c <= a", "a | (b & c) <= a"),
        ("a <= b <= c", "a <= b and b <= c"),
        ("a ≤ b ⇒ 2·d(a, b) − 1 ≠ 0", "a <= b => 2 * d(a, b) - 1 != 0"),
        ("  d(a,\n\tb) <= 0.1 ", "d(a, b) <= 1/10"),
        ("(d(a, b) - entropy(a)) / 2 >= 1e-2", "1/2 * d(a, b) - entropy(a) * 0.5 >= 1/100"),
        ("β not in between(α, γ)", "not (β in between(α, γ))"),
    ],
)
def test_grammar(text, meant):
    assert parse(text) == parse(meant)


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("d(a, b) = 0", "=", "write =="),
        ("entrpy(a) <= 1", "entrpy", "did you mean entropy"),
        ("2d(a, b) <= 1", "2", "write \\*"),
        ("a <= b -> b <= a", "-", "A => B"),
        ("d(a, c) <= max(d(a, b))", "max(d(a, b))", "takes 2 numbers or more"),
        ("b between a and c", "b", "b in between"),
        ("d(a, n) <= 1 - 1/n", "n", "number of points"),
        ("mirkn(a, b) <= 1", "mirkn", "did you mean 'mirkin'"),
        ("ari(a, b) <= 1", "ari", "did you mean 'adjusted_rand'"),
        ("b in between(a, c, metric=cv_difference)", "cv_difference", "no fixed best"),
        ("b in between(a, c, metric='vi')", "'", "no quotes"),
        ("d(a, b)^2 <= 1", "^", r"write \*\*"),
        ("1e-400 <= d(a, b)", "1e-400", "300 digits"),
        ("(n**20 + 1)**20 > 0", "(n**20 + 1)**20", "degree"),
        ("d(a, b) => d(a, a & b)", "=", "write >= for"),
        ("d(a, (b <= 1)", "(", "never closed"),
        ("é <= b => d(é, b, c) >= 0", "d(é, b, c)", "takes 2 partitions"),
        ("a <= b => d(a, b) <= c", "c", "where a number is needed"),
        ("a <= b => b <= c => a <= c", "=", "need brackets"),
        ("d(a, d) <= 1", "d", "another name"),
        ("(a <= b) & (b <= c)", "a <= b", "`and`"),
        ("d(a, b)**0.5 < 1", "0.5", "whole number"),
        ("d(a, b) <= 1 / 0", "0", "divides by zero"),
        ("d(a, b) <= 1  # and more", "#", "no meaning"),
        ("between(a, b, c)", "between(a, b, c)", "used with `in`"),
        ("collinear(a, b, c, closed=1)", "1", "True or False"),
        ("a.n <= 3", ".", "write n"),
        ("a.size <= 3", "a.size", "takes variables"),
        ("d(a, b) <=", "", "missing"),
    ],
)
def test_a_mistake_gets_a_caret_and_a_suggestion(text, marked, words):
    with pytest.raises(InputError, match=words) as caught:
        prove(text)
    _, shown, carets = str(caught.value).splitlines()
    assert shown == f"  {text}" and shown[carets.index("^") : len(carets)] == marked


@pytest.mark.parametrize(
    "text",
    [
        " and ".join(["a <= b"] * 300),
        "(" * 40 + "a" + ")" * 40 + " <= b",
        "not " * 400 + "a <= b",
        "-" * 1900 + "1 <= 2",
        " & ".join("abcefghij") + " <= a",
        "collinear(a, b, c, e, f, g, h)",
    ],
)
def test_claims_past_the_limits_are_refused(text):
    with pytest.raises(TooLargeError, match="limit is"):
        prove(text)


def test_no_text_is_evaluated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in ("open('made', 'w') <= a", "print(a) <= b", "exit() == a", "9**9**9 <= d(a, b)"):
        with pytest.raises(InputError, match="cannot read"):
            prove(text)
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore:.* is a variable")
def test_scrambled_text_is_read_or_refused_with_a_message():
    rng = random.Random(4)
    words = [
        *"abd(),&|<>=!-+*/.01 é\0\ud800",
        "=>",
        "<=>",
        " in ",
        " and ",
        "not ",
        "between(",
        "given=",
        "1e",
    ]
    refused = 0
    for _ in range(400):
        pieces = list(rc.text(rc.Claims(rng, entropy=True).simple()))
        pieces[rng.randrange(len(pieces))] = rng.choice(words)
        try:
            parse("".join(pieces))
        except InputError:
            refused += 1
    assert 200 < refused < 400


def test_variables_go_by_the_alphabet():
    assert check("vi", "z <= a", on=("abc", "ab|c")) and not check(
        "vi", "z <= a", on=("ab|c", "abc")
    )
    assert list(prove("z <= a").witness) == ["a", "z"]


@pytest.mark.slow
def test_the_default_size_follows_the_number_of_variables():
    sizes = [check("mirkin", f"{' & '.join('abcefghi'[:k])} <= a").n for k in (3, 4, 5, 6, 8)]
    assert sizes == [6, 6, 5, 4, 3]
    assert check("vi", "a & b & c & e <= a", 3).cases == 1 + 2**4 + 5**4
    with pytest.raises(TooLargeError, match="smaller n"):
        check("vi", "a & b & c & e & f & g <= a", 5)


def test_functions_take_many_partitions_too():
    traced = check("vi", lambda d, a, b, c, e: d(a & b, c & e) <= d(a, c) + d(b, e), 4)
    assert traced.cases == 1 + 2**4 + 5**4 + 15**4
    looking = Axiom("looking", lambda d, a, b, c, e: len(a & b & c & e) >= len(e))
    assert check("vi", looking, 3).cases == 1 + 2**4 + 5**4


def test_text_goes_wherever_a_function_does():
    meet = Axiom("meet", "d(a, b) == d(a, a & b) + d(b, a & b)")
    assert pickle.loads(pickle.dumps(meet)) == meet and meet.statement == meet.f
    assert partlat.properties("classification_error", meet, 3).to_csv().endswith("no (3)\n")
    chain = "a <= b <= c => b in between(a, c)"
    assert solve([meet, chain, "A4", "A5"], n=4).matches == ("vi",)
    assert solve([meet, chain], n=4).dimensions == solve(["A3", "AR"], n=4).dimensions
    assert solve("a == b <=> d(a, b) == 0", n=3).dimensions == solve("identity", n=3).dimensions


def test_a_variable_that_looks_like_a_slip_is_pointed_out():
    with pytest.warns(partlat.InputWarning, match="did you mean 'top'"):
        assert not partlat.check("vi", "a <= tpo", n=2)


@pytest.mark.parametrize(
    ("text", "given", "join"),
    [
        ("entropy(a | b) >= 0", "entropy(a, given=b)", "entropy((a | b))"),
        ("entropy(b | (a & c)) <= n", "entropy(b, given=a & c)", "entropy((b | (a & c)))"),
        ("independent(a, c | b)", "independent(a, c, given=b)", "independent(a, (c | b))"),
    ],
)
def test_a_bar_that_may_mean_given_warns_each_time(text, given, join):
    for _ in range(2):
        with pytest.warns(partlat.InputWarning) as caught:
            tree = parse(text)
        (message,) = (str(one.message) for one in caught)
        assert f'"given", write {given}.' in message and message.endswith(join)
    with warnings.catch_warnings(action="error"):
        assert join in typed(tree) and parse(typed(tree)) == tree


def test_a_bar_warns_in_a_term_and_not_where_it_is_plainly_a_join():
    with pytest.warns(partlat.InputWarning, match="given=b"):
        partlat.laws(["entropy(a | b)"])
    with warnings.catch_warnings(action="error"):
        parse("entropy(a | b, given=c) <= entropy(c, given=a | b) + mutual_information(a | b, c)")
        assert partlat.prove(partlat.laws(["entropy((a | b))", "entropy(a)"])[-1].claim).verify()
