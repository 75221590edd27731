"""What the pictures of the summaries show, read back from their axes and nodes."""

import io

import matplotlib.image
import numpy as np
import plain_summaries as plain
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from plain_summaries import noisy

import partlat
from partlat import Chain, InputError, Partition, chart, consensus, credible_ball, draw, stability
from partlat.viz.charts import coclustering

FEW = ["ab|cd"] * 6 + ["a|b|cd"] * 2 + ["abcd", "ac|bd"]
RUNS = noisy(6, 40, 3, 0.2, 0)
SETTINGS = {"$low$": RUNS // 2, "high": RUNS, "noise": noisy(6, 40, 3, 0.9, 1)}
CHARTS = {
    "co-clustering": lambda **o: chart(consensus(FEW), **o),
    "many points": lambda **o: chart(stability(RUNS, RUNS[0]), kind="co-clustering", **o),
    "distances": lambda **o: chart(credible_ball(RUNS, RUNS[0]), **o),
    "clusters": lambda **o: chart(stability(RUNS, RUNS[0]), **o),
    "points": lambda **o: chart(stability(RUNS, RUNS[0]), points=RUNS[:2].T, **o),
    "settings": lambda **o: chart(stability(SETTINGS), **o),
    "flow": lambda **o: chart(list(RUNS[:3]), **o),
}


def axes_of(picture):
    return picture.plot(ax=Figure().add_subplot())


def texts(labels):
    return [label.get_text() for label in labels]


def test_the_matrix_has_each_pairs_share_and_keeps_the_estimates_blocks_together():
    draws = noisy(7, 9, 3, 0.2, 2)
    c = consensus(draws)
    ax = axes_of(chart(c))
    order = [int(name) - 1 for name in texts(ax.get_yticklabels())]
    shares = (draws[:, order, None] == draws[:, None, order]).mean(axis=0)
    np.testing.assert_allclose(ax.collections[0].get_array(), shares)
    assert np.count_nonzero(np.diff(c.partition.labels[order])) == len(c.partition) - 1


@pytest.mark.parametrize("blocks", [3, 30])
def test_many_points_are_averaged_in_runs(blocks, monkeypatch):
    monkeypatch.setattr(coclustering, "_MOST_CELLS", 4)
    draws, estimate = noisy(5, 40, blocks, 0.3, 3), np.arange(40) // 10
    shown = axes_of(chart(stability(draws, estimate), kind="co-clustering")).collections[0]
    shares = (draws[:, :, None] == draws[:, None]).mean(axis=0).reshape(4, 10, 4, 10)
    np.testing.assert_allclose(shown.get_array(), shares.mean(axis=(1, 3)))


def test_the_balls_bounds_are_marked_where_they_lie():
    ax = axes_of(chart(credible_ball(FEW, level=0.9), base=2))
    marks = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert marks["upper bound"] == marks["horizontal bound"] == [[1, 1]]
    assert marks["lower bound"] == [[3, 0.5]] and marks["draw outside"] == [[2, 2]]


def test_stability_by_setting_and_by_cluster():
    ax = axes_of(CHARTS["settings"]())
    wanted = [plain.stability(runs).mean() for runs in SETTINGS.values()]
    assert ax.lines[0].get_ydata() == pytest.approx(wanted)
    assert ax.lines[1].get_xdata().tolist() == [np.argmax(wanted)]
    ax = axes_of(chart(stability(["ab|cde", "ab|c|de"], "ab|cde")))
    assert texts(ax.get_yticklabels()) == ["ab (2)", "cde (3)"]
    assert ax.lines[0].get_xdata() == pytest.approx([1, 7 / 9])


def test_a_flows_boxes_have_the_stability_of_their_blocks():
    columns = chart(list(RUNS[:4]))._plot.columns
    for k, column in enumerate(columns):
        points = np.mean([plain.agreement(RUNS[k], RUNS[j]) for j in range(4) if j != k], axis=0)
        wanted = [points[RUNS[k] == int(label)].mean() for label in column.labels]
        assert column.values == pytest.approx(wanted)


def test_a_flow_of_settings_is_coloured_by_their_own_runs_whatever_the_elements_order():
    settings = {
        1: ["ab|cd", "ab|cd"],
        2: [dict(zip("dcba", row, strict=True)) for row in ("xxyy", "xxyy", "xxyz")],
    }
    last = chart(stability(settings), kind="flow")._plot.columns[-1]
    found = {"".join(sorted(name)): v for name, v in zip(last.labels, last.values, strict=True)}
    assert found == pytest.approx({"ab": 2 / 3, "cd": 1})


def test_one_cluster_is_followed_through_every_column():
    ax = axes_of(chart(dict(zip("pqrs", RUNS, strict=False)), follow=("r", 1)))
    ribbons = [patch for patch in ax.patches if isinstance(patch, PathPatch)]
    heights = [
        np.diff(p.get_path().vertices.reshape(-1, 9, 2)[:, [0, 7], 1]).sum() for p in ribbons
    ]
    grey, coloured = np.reshape(heights, (3, 2)).T
    assert coloured / (grey + coloured) == pytest.approx([(RUNS[2] == 1).mean()] * 3)


def test_tables_and_flows_take_a_measures_weights():
    metric = partlat.weighted("vi", [5, 1, 1, 3])
    for result in (
        partlat.explain("ab|cd", "a|bcd", metric),
        partlat.compare("ab|cd", "a|bcd", [metric]),
    ):
        assert texts(axes_of(chart(result, kind="table")).texts) == ["5", "1", "4"]  # as repeats
        heights = chart(result, kind="flow")._plot.flows[0].heights
        assert sorted(heights / heights.sum()) == pytest.approx([0.1, 0.4, 0.5])
        cost = plain.vi([0, 0, 1, 1], [0, 1, 1, 1], [5, 1, 1, 3])
        assert f"{cost:.4f} nats" in chart(result, kind="costs").title
    shares = partlat.explain("ab|cd", "a|bcd", partlat.weighted("vi", [2.5, 0.5, 0.5, 1.5]))
    assert chart(shares, kind="table").title == "The best matching holds 90% of the weight"
    assert texts(axes_of(chart(shares, kind="table")).texts) == ["50.0%", "10.0%", "40.0%"]
    ranking = partlat.rank("ab|cd", ["a|bcd"], by=metric)
    assert f"{cost / np.log(2):.4f} bits" in chart(ranking, base=2).title


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("theme", ["light", "dark", "print"])
@pytest.mark.parametrize("kind", CHARTS)
def test_charts_repeat_and_stay_inside_their_edges(kind, theme):
    assert CHARTS[kind](theme=theme)._repr_svg_() == CHARTS[kind](theme=theme)._repr_svg_()
    pixels = matplotlib.image.imread(io.BytesIO(CHARTS[kind](theme=theme)._repr_png_()[0]))
    assert (pixels[[0, -2]] == pixels[0, 0]).all() and (pixels[:, [0, -2]] == pixels[0, 0]).all()


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("draws", [["a", "a"], ["abc", "abc"], [range(700)] * 2])
def test_trivial_summaries_can_be_drawn(draws):
    for result in (
        consensus(draws),
        credible_ball(draws),
        stability(draws),
        stability({1: list(map(Partition, draws))}),
    ):
        assert "<svg" in chart(result)._repr_svg_()
    assert len(draw(credible_ball(draws), focus=True).nodes) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: chart(list(RUNS), follow="nobody"), "no clustering is called"),
        (lambda: chart(list(RUNS), follow=("clustering 0", 9)), "no block of clustering 0"),
        (lambda: chart(consensus(FEW), follow=0), "follow is for a flow"),
        (lambda: chart(consensus(FEW), points=RUNS), "use draw"),
        (lambda: chart(stability(RUNS), points=RUNS.T), r"but has \(40, 6\)"),
        (lambda: chart(stability(RUNS), kind="points"), "points must have the shape"),
        (lambda: draw(stability(RUNS)), "use `chart`"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_posterior_colours_a_whole_lattice():
    from partlat.viz.diagram import scene_of

    d = draw(consensus(FEW))
    assert len(d.nodes) == 15 and [str(n.partition) for n in d.nodes if n.highlighted] == ["ab|cd"]
    shares = {str(p): share for p, share in scene_of(d).overlays[0].color.items()}
    assert shares == {"ab|cd": 0.6, "a|b|cd": 0.2, "abcd": 0.1, "ac|bd": 0.1}


def test_a_ball_of_many_points_is_drawn_by_its_bounds():
    draws = noisy(20, 40, 6, 0.1, 4)
    b = credible_ball(draws, draws[0], 0.8)
    shown = {node.partition for node in draw(b).nodes}
    assert shown == {b.centre, b.horizontal[0], b.upper[0], b.lower[0]}


def test_two_chains_share_no_name():
    from partlat.viz.diagram import scene_of

    points = np.arange(64)
    h, g = (
        Chain([points * 0, f(2), f(4)]) for f in (lambda k: points % k, lambda k: points * k // 64)
    )
    names = scene_of(draw(h, g)).names
    assert set(names) == {*h, *g} and len(set(names.values())) == 5


def test_a_chain_is_a_line_and_a_long_one_is_never_listed():
    h = Chain(["abcd", "ab|cd", "a|b|cd"])
    assert partlat.collinear(h) and partlat.collinear(h, metric="mirkin", ordered=True)
    assert {node.partition for node in draw(h).nodes if node.highlighted} == set(h)
    n = 20_000
    long = Chain.from_linkage(np.array([np.r_[0, n : 2 * n - 2], np.arange(1, n)]).T)
    assert len(draw(long).nodes) == 8 and "first 10 of 20,000 cuts" in chart(long)._plot.note
    for call in (partlat.collinear, consensus, partlat.pairwise):
        with pytest.raises(partlat.TooLargeError, match=r"chain\[:"):
            call(long)
    assert "the sum of the 29 distances" in str(partlat.collinear(long[:30]))


@pytest.mark.parametrize("cells", [500, 2])
def test_a_point_is_as_wide_as_its_weight(cells, monkeypatch):
    monkeypatch.setattr(coclustering, "_MOST_CELLS", cells)
    draws, weights = noisy(5, 6, 3, 0.5, 3), np.array([1, 1, 4, 3, 2, 1])
    ax = axes_of(chart(stability(draws, [0, 0, 0, 1, 1, 1], weights=weights), kind="co-clustering"))
    mesh, repeated = ax.collections[0], draws.repeat(weights, axis=1)
    widths = np.diff(mesh.get_coordinates()[0, :, 0])
    if cells == 2:
        shares = (repeated[:, :, None] == repeated[:, None]).mean(axis=0).reshape(2, 6, 2, 6)
        np.testing.assert_allclose(mesh.get_array(), shares.mean(axis=(1, 3)))
    else:
        order = [int(name) - 1 for name in texts(ax.get_yticklabels())]
        np.testing.assert_allclose(widths, weights[order] / 2)
