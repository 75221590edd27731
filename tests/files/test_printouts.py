"""What is copied from a console gives the value, or stops if some of it was left out."""

import numpy as np
import pandas as pd
import pytest
from samples import by_position, contents, saved

import partlat
from partlat import InputError

pytestmark = pytest.mark.filterwarnings("error")

LABELS = [0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 0, 3]
SERIES = pd.Series(LABELS, [f"s{i}" for i in range(12)])
BY_ID = {id: str(label) for id, label in SERIES.items()}


@pytest.mark.parametrize(
    "text",
    [
        f"labels = {LABELS}\n",
        f"Cluster labels:\n{np.array(LABELS)}\n",
        f"Out[5]: {np.array(LABELS)!r}\n",
        f"x <- c{tuple(LABELS)}\n",
        str(LABELS).replace(", ", ";"),
        f"{LABELS}\nCategories (4, int64): [0, 1, 2, 3]\n",
        "Clustering vector:\n [1] 0 0 0 1 1 1 1 1 2 2 0 3\n",
        " segment\n---------\n" + "".join(f"{label:8}\n" for label in LABELS) + "(12 rows)\n",
    ],
)
def test_a_caption_or_a_footer_is_no_label(tmp_path, text):
    (found,) = contents(saved(tmp_path, text, "a.txt")).values()
    assert found == by_position(map(str, LABELS))


@pytest.mark.parametrize(
    "text",
    [
        str(SERIES),
        str(SERIES.rename("k").astype("category")),
        str(SERIES.rename_axis("gene").to_frame("k").assign(depth=0.5)),
        str(list(SERIES.items())),
        "┌────┬───┐\n│ id │ k │\n├────┼───┤\n"
        + "".join(f"│ {id} │ {k} │\n" for id, k in BY_ID.items())
        + "└────┴───┘\n",
    ],
)
def test_printed_ids_and_labels(tmp_path, text):
    assert list(contents(saved(tmp_path, text, "a.txt")).values()) == [BY_ID]


@pytest.mark.parametrize(
    "text",
    [
        str(pd.Series(LABELS * 20)),
        str(pd.DataFrame({"p": LABELS * 20, "q": LABELS * 20})),
        "# A tibble: 60 × 2\n  id k\n1 a 1\n2 b 1\n# ℹ 58 more rows\n",
        '  id k\n1 a 1\n2 b 1\n [ reached getOption("max.print") -- omitted 58 rows ]\n',
    ],
)
def test_a_printout_that_leaves_rows_out_stops_whatever_is_missing(tmp_path, text):
    with pytest.raises(InputError, match="left out"):
        partlat.read(saved(tmp_path, text, "a.txt"), missing="drop")


def test_a_matrix_as_r_prints_it(tmp_path):
    rows = "".join(f"[{i},] {label} {label // 2}\n" for i, label in enumerate(LABELS, 1))
    found = contents(saved(tmp_path, "     [,1] [,2]\n" + rows, "a.txt"))
    assert list(found.values()) == [by_position(str(k // by) for k in LABELS) for by in (1, 2)]
    with pytest.raises(InputError, match="several parts"):
        partlat.read(saved(tmp_path, f"     [,1] [,2]\n{rows}     [,3] [,4]\n{rows}"))


@pytest.mark.parametrize("options", [{}, {"skip": 0}])
def test_headings_never_fall_on_the_words_of_a_label(tmp_path, options):
    types = np.array(["CD4 T", "B cell", "CD8 T", "NK cell"])[LABELS]
    frame = pd.DataFrame({"id": SERIES.index, "p": types, "q": types[::-1]})
    with pytest.raises(InputError, match=r"labels hold spaces|may be a title"):
        partlat.read(saved(tmp_path, frame.to_string(index=False)), **options)
