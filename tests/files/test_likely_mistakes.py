"""What newcomers try first gets the right answer, or a message that names the mend."""

from pathlib import Path

import pandas as pd
import pytest

import partlat
from partlat import InputError, Partition

FRAME = pd.DataFrame(
    {"truth": list("xxxxyyyyzzzz"), "found": [0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2]},
    index=pd.Index([f"s{i}" for i in range(12)], name="sample"),
)


def test_a_label_merged_down_a_column_belongs_to_each_row(tmp_path):
    FRAME.reset_index().set_index(["truth", "sample"]).to_excel(tmp_path / "merged.xlsx")
    found = partlat.read(tmp_path / "merged.xlsx", id="sample")
    assert dict(found) == {name: Partition(FRAME[name]) for name in FRAME}


def test_a_confusion_matrix_is_pointed_to_its_format(command, tmp_path):
    pd.crosstab(FRAME.truth, FRAME.found).to_csv(tmp_path / "table.csv")
    FRAME.to_csv(tmp_path / "labels.csv")
    assert "--format counts" in command("compare", "table.csv").stderr
    assert "--format counts" not in command("compare", "labels.csv").stderr


@pytest.mark.parametrize(
    ("call", "mend"),
    [
        (lambda: partlat.compare("ab.csv", "ba.csv"), "partlat.read"),
        (lambda: partlat.score("data/truth.TXT", Path("found")), "partlat.read"),
        (lambda: partlat.compare({"truth": Partition("ab")}, "ab"), r"\['truth'\]"),
        (lambda: partlat.collinear("ab", "a|b", "ab", "mirkin"), "metric='mirkin'"),
        (lambda: partlat.score("ab", "ab", lambda t: t.n), "two partitions"),
        (lambda: partlat.exercises("abc", 1).save("s.pdf", answers=True), "key.pdf"),
    ],
)
def test_the_message_names_the_mend(call, mend):
    with pytest.raises(InputError, match=mend):
        call()


def test_an_element_may_still_be_named_like_a_file():
    for blocks in ([["a.csv"]], [["a.csv"], ["b.csv"]], [["a.csv", "b.csv"]]):
        assert Partition(str(Partition(blocks))) == Partition(blocks)
