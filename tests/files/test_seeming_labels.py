"""Numbers that are not labels, in places where labels go, are questioned."""

import itertools

import numpy as np
import pandas as pd
import pytest
from samples import saved

import partlat
from partlat import InputError, Partition

pytestmark = pytest.mark.filterwarnings("error::partlat.InputWarning")
RNG = np.random.default_rng(0)
RUNS = {k: RNG.permutation(np.arange(60) % k) for k in (2, 3, 4, 10)}


@pytest.mark.parametrize(
    "columns",
    [
        {10: RUNS[10]},
        {2: RUNS[2], 3: RUNS[3]},
        {k: RUNS[k] + 1 for k in (2, 3, 4)},  # as scipy's fcluster numbers them
        {2019: RUNS[3], 2020: RUNS[4]},
        {0: RUNS[3], 1: RUNS[4], 42: RUNS[10]},
        {1: RUNS[10], 2: RUNS[10][::-1], 3: RUNS[4]},
    ],
)
def test_a_header_of_settings_is_questioned(tmp_path, columns):
    path = saved(tmp_path, pd.DataFrame(columns).to_csv(index=False))
    with pytest.raises(InputError, match="Pass header=True if so, or header=False"):
        partlat.read(path)
    assert partlat.read(path, "table", header=True) == {
        str(k): Partition(v) for k, v in columns.items()
    }
    assert all(one.n == 61 for one in partlat.read(path, "table", header=False).values())


@pytest.mark.parametrize("names", [(0, 1), (4, 10)])
def test_a_header_of_settings_beside_ids_is_questioned(tmp_path, names):
    ids = pd.Index(map("".join, itertools.permutations("abcde", 3)), name="taxon")
    frame = pd.DataFrame(dict(zip(names, (RUNS[4], RUNS[10]), strict=True)), ids)
    with pytest.raises(InputError, match="Pass header=True"):
        partlat.read(path := saved(tmp_path, frame.to_csv()))
    assert partlat.read(path, header=True) == {str(k): Partition(frame[k]) for k in names}


def test_a_header_above_an_index_that_repeats_is_questioned(tmp_path):
    path = saved(tmp_path, pd.concat([pd.Series(RUNS[3]), pd.Series(RUNS[4])]).to_csv())
    with pytest.raises(InputError, match="Pass header=True"):
        partlat.read(path, columns=2)
    found = partlat.read(path, header=True, id=False, columns="0")
    assert found == {"0": Partition([*RUNS[3], *RUNS[4]])}


def test_printed_columns_whose_labels_have_spaces_are_questioned(tmp_path):
    names = np.array(["T cell", "NK", "mono"])
    frame = pd.DataFrame({"truth": names[RUNS[3]], "found": names[RUNS[2]]})
    with pytest.raises(InputError, match="labels hold spaces"):
        partlat.read(saved(tmp_path, frame.to_string(index=False)))


def test_a_short_narrow_array_is_questioned(tmp_path):
    np.save(path := tmp_path / "two.npy", np.column_stack([RUNS[3], RUNS[4], RUNS[2]])[:12])
    with pytest.raises(InputError, match=r"either way.*format='table'"):
        partlat.read(path)
    assert partlat.read(path, "table")["column 2"] == Partition(RUNS[4][:12])


@pytest.mark.parametrize("name", ["p.txt", "p.json"])
def test_a_lone_column_of_fractions_is_questioned(tmp_path, name):
    values = ["0.1", "0.9", "0.1", "1.0", "0.9"]
    text = "\n".join(values) if name == "p.txt" else f"[{', '.join(values)}]"
    with pytest.raises(InputError, match=r"not integers.*columns='p'"):
        partlat.read(path := saved(tmp_path, text, name))
    assert partlat.read(path, columns="p") == {"p": Partition("13|25|4")}


def test_fractions_are_labels_if_their_column_is_named(tmp_path):
    found = partlat.read(saved(tmp_path, "cluster\n1.1\n1.10\n1.1\n2\n"), columns="cluster")
    assert found == {"cluster": Partition("13|2|4")}


def test_runs_with_two_clusters_each_are_not_questioned(tmp_path):
    runs = RUNS[2] ^ (RNG.random((8, 60)) < 0.1)
    np.save(path := tmp_path / "runs.npy", runs)
    assert len(partlat.read(path)) == len(partlat.pairwise(runs)) == 8


def test_label_images_are_refused_with_advice_that_gives_their_score(run):
    images = {"a.npy": [[1, 1, 2, 2]] * 2, "b.npy": [[1, 1, 1, 1], [2, 2, 2, 2]]}
    for name, image in images.items():
        np.save(name, image)
    assert "image.ravel()" in run("compare a.npy b.npy", status=2).err
    for name, image in images.items():
        np.save(name, np.ravel(image))
    # Two independent halvings are a bit apart each way.
    assert run("compare a.npy b.npy -m vi --bits --json").data["measures"]["vi"] == pytest.approx(2)
