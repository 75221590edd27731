"""Stability, against its definition."""

import json

import numpy as np
import pandas as pd
import plain_summaries as plain
import pytest
from plain_summaries import noisy

import partlat
from partlat import InputError, Partition, Stability, StabilityTable, stability
from partlat.metrics.clusterings import stability_scores

RUNS = {
    "few clusters": noisy(12, 30, 3, 0.3, 0),
    "many clusters": noisy(5, 40, 25, 0.3, 1),
    "repeated runs": noisy(3, 20, 3, 0.3, 2)[[0, 1, 0, 2, 0, 1]],
    "few atoms": np.repeat(noisy(4, 9, 6, 0.4, 3), np.arange(1, 10), axis=1),
}


@pytest.mark.parametrize("name", RUNS)
def test_points_and_clusters_follow_the_definition(name):
    runs = RUNS[name]
    np.testing.assert_allclose(stability(runs).points, plain.stability(runs))
    reference = [f"class {i % 4}" for i in range(runs.shape[1])]
    wanted = np.mean([plain.agreement(reference, run) for run in runs], axis=0)
    s = stability(runs, reference)
    np.testing.assert_allclose(s.points, wanted)
    assert s.clusters == pytest.approx({f"class {i}": wanted[i::4].mean() for i in range(4)})
    assert s.mean == pytest.approx(wanted.mean())
    assert list(s.least_stable(3).values()) == pytest.approx(sorted(wanted)[:3])


@pytest.mark.parametrize("label_cost", [0, 10**9], ids=["by pairs of runs", "block by block"])
@pytest.mark.parametrize("name", RUNS)
def test_whole_weights_are_repeated_points(name, label_cost, monkeypatch):
    monkeypatch.setattr(stability_scores, "_COST_OF_A_LABEL", label_cost)
    runs = RUNS[name]
    np.testing.assert_allclose(stability(runs).points, plain.stability(runs))
    weights = np.random.default_rng(0).integers(1, 4, runs.shape[1])
    wanted = plain.stability(runs.repeat(weights, axis=1))
    table = stability({"only": runs}, weights=weights)
    np.testing.assert_allclose(table["only"].points.repeat(weights), wanted)
    row = table.to_frame().loc["only", ["stability", "lower_quartile", "upper_quartile"]]
    assert row.tolist() == pytest.approx([wanted.mean(), *np.quantile(wanted, [0.25, 0.75])])
    for factor in (0.125, 1e-30):
        assert stability(runs, weights=factor * weights).mean == pytest.approx(wanted.mean())


def test_weights_count_in_the_clusters_and_come_with_a_consensus():
    runs, weights = ["ab|cd", "ab|cd", "abc|d"], {"d": 1, "c": 10, "b": 1, "a": 2}
    labels = np.array([[0, 0, 1, 1], [0, 0, 1, 1], [0, 0, 0, 1]]).repeat([2, 1, 10, 1], axis=1)
    wanted = np.mean([plain.agreement(labels[0], run) for run in labels], axis=0)
    estimate = partlat.consensus(runs, partlat.weighted("mirkin", weights))
    for s in (stability(runs, "ab|cd", weights=weights), stability(runs, estimate)):
        data = s.to_dict()
        assert list(s.clusters.values()) == pytest.approx([wanted[:3].mean(), wanted[3:].mean()])
        assert (data["n"], [one["size"] for one in data["clusters"]]) == (14, [3, 11])
        assert "4 points of total weight 14" in str(s)


def test_too_many_runs_of_many_points_are_refused_at_once(monkeypatch):
    monkeypatch.setattr(stability_scores, "MOST_SQUARED", 10)  # so that 120 points are many
    with pytest.raises(partlat.TooLargeError, match="reference"):
        stability(noisy(42_000, 120, 3, 0.3, 0))


def test_without_a_reference_the_clusters_are_those_of_the_consensus():
    s = stability(["ab|cd", "ab|cd", "ab|c|d"])
    assert s.partition == Partition("ab|cd") and s.clusters == pytest.approx({"ab": 1, "cd": 2 / 3})
    assert s.to_frame().loc["c", "cluster"] == "cd" and "c (0.6667), d (0.6667)." in str(s)
    assert json.loads(s.to_json())["clusters"][0] == {"name": "ab", "size": 2, "stability": 1}


def test_a_single_run_needs_a_reference():
    with pytest.raises(InputError, match="two or more runs"):
        stability(["ab|c"])
    assert stability(["ab|c"], "abc").points == pytest.approx([2 / 3, 2 / 3, 1 / 3])


def test_the_best_setting_is_never_a_trivial_one():
    settings = {
        0.1: ["abcd"] * 2,
        0.4: ["ab|cd", "ab|cd", "ab|c|d"],
        0.8: ["a|b|cd", "ab|c|d"],
        9: ["a|b|c|d"] * 2,
    }
    table = stability(settings)
    frame = table.to_frame()
    assert table.best == 0.4 == json.loads(table.to_json())["best"]
    assert frame["blocks"].tolist() == [1, 2, 3, 4] and frame["most"].tolist() == [1, 3, 3, 4]
    assert frame["stability"].tolist() == pytest.approx([1, 5 / 6, 1 / 2, 1])
    assert stability({1: settings[9]}).best is None
    with pytest.raises(InputError, match=r"setting 0\.8: .*two or more"):
        stability(settings | {0.8: ["ab|cd"]})


def test_a_dict_of_runs_is_told_from_a_dict_of_settings():
    rows = [[0, 0, 1], [0, 1, 1]]
    one = ["ab|c", Partition("ab|c"), rows[0], np.array(rows[0]), list("xxy"), [[1, 2], [3]]]
    for run in (*one, pd.Series(rows[0]), dict(zip("abc", "xxy", strict=True))):
        assert type(stability({"p": run, "q": run})) is Stability
    several = [rows, np.array(rows), pd.DataFrame(rows, ["x", "y"]).T, list(map(pd.Series, rows))]
    for runs in (*several, ["12|3", "1|23"], dict(enumerate(map(Partition, rows)))):
        table = stability({"p": runs})
        assert type(table) is StabilityTable and table["p"].mean == 0.5


def test_the_best_setting_is_that_of_the_repeated_points():
    runs = {2: np.array([[0, 0, 1], [0, 1, 1]]), 3: np.array([[0, 1, 2]] * 2)}
    repeated = {k: rows.repeat([2, 3, 2], axis=1) for k, rows in runs.items()}
    assert stability(runs, weights=[2, 3, 2]).best == stability(repeated).best == 3
    assert stability(runs).best == stability(runs, weights=[0.2, 0.3, 0.2]).best == 2
