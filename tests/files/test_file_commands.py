import csv
import json
import math
import subprocess
import sys

import numpy as np
import pytest
from sklearn import metrics

TRUTH, K2, K3 = list("xxxyyyzz"), [0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 1, 1, 2, 2, 2]
IDS = [f"c{i}" for i in range(8)]
ARI = pytest.approx(metrics.adjusted_rand_score(TRUTH, K3))


def table(header, *columns):
    return (
        header
        + "\n"
        + "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))
    )


FILES = {
    "all.csv": table("id,truth,k2,k3,depth", IDS, TRUTH, K2, K3, np.arange(8) + 0.5),
    "two.csv": table("truth,k3", TRUTH, K3),
    "truth.csv": table("id,truth", IDS, TRUTH),
    "found.csv": table("id,k3", IDS[::-1], K3[::-1]),
    "extra.csv": table("id,k3", [*IDS[2:], "c9"], [*K3[2:], 0]),
    "gaps.txt": "0\n0\nNA\n1\n1\n2\n2\n2\n",
    "k3.txt": "\n".join(map(str, K3)),
    "short.txt": "0\n0\n1\n",
    "k3.mcl": "c7\tc5\tc6\nc0\tc1\tc2\nc4\tc3\n",
    "numbered.csv": table("id,truth", range(8, 0, -1), TRUTH[::-1]),
    "k3.clu": "*Vertices 8\n" + "\n".join(map(str, K3)),
    "counts.csv": ",0,1,2\nx,3,0,0\ny,0,2,1\nz,0,0,2\n",
    "draws.csv": "".join(f"1,1,{1 + i % 2},{1 + i % 3},2\n" for i in range(20)),
}


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize(
    "arguments",
    [
        "two.csv",
        "all.csv --reference truth --candidate k3",
        "all.csv --reference 2 --candidate 'K3*'",
        "all.csv --columns truth,k3",
        "all.csv --reference truth --columns k3",
        "truth.csv found.csv",
        "truth.csv k3.txt",
        "truth.csv all.csv --candidate k3",
        "truth.csv k3.mcl --format auto --format blocks",
        "numbered.csv k3.clu",
        "numbered.csv k3.txt --match id",
        "counts.csv --format counts",
    ],
)
def test_every_route_to_two_clusterings_gives_the_same_scores(run, arguments):
    data = run(f"compare {arguments} --json --bits").data
    assert (data["n"], data["unit"], data["measures"]["adjusted_rand"]) == (8, "bits", ARI)
    assert data["measures"]["homogeneity"] == pytest.approx(metrics.homogeneity_score(TRUTH, K3))
    shared = metrics.mutual_info_score(TRUTH, K3) / math.log(2)
    assert data["measures"]["mutual_information"] == pytest.approx(shared)


def test_what_was_read_goes_to_standard_error(run):
    done = run("compare all.csv --reference truth --candidate k3")
    assert "all.csv: 8 rows, a header, ids in 'id'" in done.err
    assert "skipped 'depth' (not integers)" in done.err
    assert "adjusted_rand" in done.out
    assert "-m all" in done.out


@pytest.mark.parametrize(
    ("line", "phrases"),
    [
        ("compare all.csv", ["3 clusterings", "k2", "--reference truth --candidate k3"]),
        ("compare truth.csv all.csv", ["3 clusterings", "--candidate"]),
        ("compare all.csv --candidate k3", ["--reference"]),
        ("compare all.csv --reference 'k*'", ["takes one column"]),
        ("compare all.csv --reference turth", ["did you mean 'truth'"]),
        ("compare all.csv --columns truth,k9", ["unknown column 'k9'"]),
        ("compare truth.csv", ["only one clustering", "--columns id,truth"]),
        ("compare truth.csv extra.csv", ["truth.csv has 'c0', 'c1'", "has 'c9'", "--shared"]),
        ("compare truth.csv numbered.csv --shared", ["the prefix 'c'"]),
        ("compare truth.csv short.txt", ["has 8 elements", "has 3"]),
        ("compare numbered.csv k3.txt", ["--match id", "--match position"]),
        ("compare truth.csv gaps.txt", ["gaps.txt", "row 3", "--missing drop"]),
        ("compare k3.mcl truth.csv", ["--format blocks"]),
        ("compare truth.csv k3.mcl --format blocks", ["--format auto --format blocks"]),
        ("compare counts.csv counts.csv --format counts --reference rows", ["give it alone"]),
        ("compare absent.csv", ["absent.csv", "No such file"]),
        ("compare two.csv two.csv two.csv", ["2 clusterings", "--reference"]),
        ("compare two.csv -m rnad", ["did you mean 'rand'"]),
        ("compare two.csv --by all", ["--by takes one"]),
        ("compare two.csv --json --csv", ["not both"]),
        ("compare two.csv --format rows --format rows", ["once for each file"]),
        ("compare two.csv -o out.doc", [".csv"]),
        ("compare two.csv -o two.csv", ["is being read"]),
        ("compare two.csv -o no/out.csv", ["folder does not exist"]),
        ("compare two.csv --chart flow", ["needs -o"]),
        ("pairwise truth.csv", ["only one clustering"]),
        ("pairwise draws.csv --missing skip", ["drop, singletons"]),
    ],
)
def test_bad_input_exits_with_2_and_names_the_mend(run, line, phrases):
    done = run(line, status=2)
    assert not done.out
    assert [phrase for phrase in phrases if phrase not in done.err] == []


def test_dropped_elements_leave_both_files(run):
    for line, kept in (
        ("extra.csv --shared", range(2, 8)),
        ("gaps.txt --missing drop", [0, 1, *range(3, 8)]),
    ):
        data = run(f"compare truth.csv {line} -m rand --json").data
        expected = metrics.rand_score([TRUTH[i] for i in kept], [K3[i] for i in kept])
        assert (data["n"], data["measures"]) == (len(kept), {"rand": pytest.approx(expected)})


def test_noise_becomes_singletons(run):
    assert run("compare two.csv --noise 0 --noise z --json").data["blocks"] == {
        "reference": 4,
        "candidate": 5,
    }


def test_several_candidates_are_ranked_and_the_best_explained(run):
    line = "compare all.csv --reference truth --candidate 'k*' -m adjusted_rand"
    data = run(f"{line} --explain --json").data
    assert [one["name"] for one in data["candidates"]] == ["k3", "k2"]
    assert (data["by"], data["candidate"]) == ("adjusted_rand", "k3")
    assert [split["block"] for split in data["explanation"]["splits"]] == ["y"]
    header, first, _ = run(f"{line} --csv").rows
    assert (header, first[:3]) == (
        ["candidate", "rank", "blocks", "adjusted_rand"],
        ["k3", "1", "3"],
    )
    assert float(first[3]) == ARI
    assert "The best is 'k3'" in run(f"{line} --explain").out


def test_pairwise_in_every_form(run, tmp_path):
    columns = [TRUTH, K2, K3]
    expected = np.array([[metrics.homogeneity_score(a, b) for b in columns] for a in columns])
    line = "pairwise all.csv -m homogeneity"
    data = run(f"{line} --json -o m.npy -o m.tsv -o m.json").data
    assert data["names"] == ["truth", "k2", "k3"]
    assert json.loads((tmp_path / "m.json").read_text()) == data
    printed = [list(map(float, row[1:])) for row in run(f"{line} --csv").rows[1:]]
    tabbed = np.loadtxt("m.tsv", skiprows=1, usecols=(1, 2, 3))
    for values in (data["matrix"], np.load("m.npy"), printed, tabbed):
        np.testing.assert_allclose(values, expected)
    assert f"{expected[0, 1]:.4f}" in run(line).out
    assert "row 1 and row 7" in run("pairwise draws.csv --format rows").out


def test_pairwise_over_files_tells_columns_of_one_name_apart(run):
    data = run("pairwise found.csv extra.csv truth.csv --shared --json").data
    assert (data["n"], data["names"]) == (6, ["found.csv", "extra.csv", "truth.csv"])
    assert data["matrix"][0][1] == 0


def test_an_infinite_value_is_null(run, tmp_path):
    (tmp_path / "i.csv").write_text("p,q\n1,0\n2,0\n")
    assert run("pairwise i.csv --no-id -m minkowski --json").data["matrix"][0] == [0, None]
    assert run("compare i.csv --no-id --json").data["measures"]["minkowski"] is None


def test_a_user_s_own_measure(run, tmp_path):
    (tmp_path / "own_gap.py").write_text("def gap(a, b):\n    return abs(len(a) - len(b))\n")
    assert run("pairwise all.csv -m own_gap:gap --json").data["matrix"][0] == [0, 1, 0]
    assert run("compare two.csv -m own_gap:gap --json").data["measures"] == {"gap": 0}


@pytest.mark.parametrize(
    "line",
    [
        "pairwise",
        "compare --reference 2",
        "compare --reference 2 --explain",
        "compare --reference 2 --classes",
    ],
)
def test_labels_that_a_spreadsheet_would_run_stay_text(run, tmp_path, line):
    labels = ["=1+1", "=1+1", "@SUM(A1)", "+A1", "+A1", "-A1", "é;=2+2", "é;=2+2"]
    (tmp_path / "f.csv").write_text(
        table("id,=A1,+é,@b", IDS, labels, labels[1:] + labels[:1], K2), "utf-8"
    )
    rows = run(f"{line} f.csv --csv -o out.csv").rows
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == rows
    cells = [piece for row in rows for cell in row for piece in cell.split(";")]
    assert any(cell.startswith("'") for cell in cells)
    for cell in cells:
        if cell.startswith(tuple("=+-@")):
            float(cell)


@pytest.mark.parametrize("name", ["compare", "pairwise"])
def test_help_has_examples(run, name):
    assert f"  partlat {name} " in run(f"{name} --help").out.partition("Examples:")[2]


def test_standard_input_is_read_without_pandas_or_matplotlib():
    command = [sys.executable, "-X", "importtime", "-m", "partlat", "compare", "-", "--json"]
    done = subprocess.run(
        command, input=FILES["two.csv"], capture_output=True, text=True, check=True
    )
    assert json.loads(done.stdout)["measures"]["adjusted_rand"] == ARI
    assert "numpy" in done.stderr
    assert "pandas" not in done.stderr
    assert "matplotlib" not in done.stderr


@pytest.mark.parametrize(
    ("line", "name", "mark"),
    [
        ("compare two.csv", "f.png", b"\x89PNG"),
        ("compare two.csv --explain --theme dark", "f.PDF", b"%PDF"),
        ("compare two.csv --chart hasse", "f.svg", b"<svg"),
        ("compare two.csv", "f.tex", b"tikzpicture"),
        ("compare two.csv", "f.dot", b"graph"),
        ("compare all.csv --reference truth", "f.svg", b"<svg"),
        ("compare all.csv --reference truth --chart flow", "f.svg", b"<svg"),
        ("pairwise all.csv", "f.svg", b"<svg"),
    ],
)
def test_pictures_are_written(run, tmp_path, line, name, mark):
    assert f"wrote {name}" in run(f"{line} -o {name}").err
    assert mark in (tmp_path / name).read_bytes()
