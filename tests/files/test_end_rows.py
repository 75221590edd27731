"""Rows at either end of a table: skipped beyond doubt, else a stop or elements."""

import pandas as pd
import pytest
from samples import contents, saved

import partlat
from partlat import InputError

pytestmark = pytest.mark.filterwarnings("error")

IDS = [f"s{i}" for i in range(1, 13)]
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kim", "Lou"]
P, Q = list("111122223333"), list("000111112203")


def table(ids=IDS, above="", under="", below=""):
    rows = "".join(f"{i},{p},{q}\n" for i, p, q in zip(ids, P, Q, strict=True))
    return f"{above}who,p,q\n{under}{rows}{below}"


def clean(ids=IDS):
    return {"p": dict(zip(ids, P, strict=True)), "q": dict(zip(ids, Q, strict=True))}


@pytest.mark.parametrize(
    "clutter",
    [
        {"under": ",(type),(k)\n"},
        {"under": "=========\n"},
        {"below": "Total,24,12\n"},
        {"below": "Total,12,12\n"},
        {"below": "(12 rows)\n"},
        {"below": "\nSource: our survey, 2020\nNote: two were lost\n"},
        {"above": "@Version:0.9\n@Sample:x\n\n"},
    ],
    ids=str,
)
def test_a_row_that_leaves_no_doubt_is_skipped(tmp_path, clutter):
    assert contents(saved(tmp_path, table(**clutter))) == clean()


@pytest.mark.parametrize(
    ("ids", "row"),
    [
        (IDS, "No. of clusters,3,3"),
        (IDS, "Score,0.5,0.7"),
        (IDS, "Done"),
        (IDS, "control,own,own"),
        (NAMES, "Count,12,12"),
        (NAMES, "Everyone,12,12"),
    ],
)
def test_a_last_row_that_may_be_a_summary_stops(tmp_path, ids, row):
    path = saved(tmp_path, table(ids, below=row))
    with pytest.raises(InputError, match="totals=True if so, or totals=False if not"):
        partlat.read(path)
    assert contents(path, totals=True) == clean(ids)
    kept = contents(path, totals=False, columns="p", missing="singletons")
    assert list(kept["p"]) == [*ids, row.split(",")[0]]


def test_a_second_row_that_may_describe_the_columns_stops(tmp_path):
    path = saved(tmp_path, table(under="of,int,int64\n"))
    with pytest.raises(InputError, match="skip=1 if so, or skip=0 if it is an element"):
        partlat.read(path)
    assert list(contents(path, skip=1).values()) == list(clean().values())
    assert list(contents(path, skip=0)["p"]) == ["of", *IDS]


def test_the_advice_passes_every_row_that_describes_the_columns(tmp_path):
    path = saved(tmp_path, table(under="of,int,int64\nby,eye,Ward\n"))
    with pytest.raises(InputError, match="skip=2 if so"):
        partlat.read(path)
    assert list(contents(path, skip=2).values()) == list(clean().values())


@pytest.mark.parametrize(
    "row",
    ["s13,lost,lost", "s13,24,12", "wild_type,1,0", "blank,2,lost", "control,noise,unassigned"],
)
def test_an_id_like_the_others_or_a_known_label_makes_an_element(tmp_path, row):
    id, _, label = row.split(",")
    for text in (table(under=f"{row}\n"), table(below=row), table(below=f"\n{row}")):
        assert contents(saved(tmp_path, text), format="table")["q"][id] == label


@pytest.mark.parametrize("id", ["# of beds", "% urban", "##ing", "#6"])
def test_an_id_that_begins_as_a_comment_does_stops(tmp_path, id):
    path = saved(tmp_path, table(below=f"{id},1,1\n"))
    with pytest.raises(InputError, match="may be a comment"):
        partlat.read(path)
    assert contents(path, comments=False)["p"][id] == "1"


@pytest.mark.parametrize("header", ["who,q,p", "ID,true,found"])
def test_another_header_among_the_rows_stops(tmp_path, header):
    with pytest.raises(InputError, match=r"row 8, .* seems to be a header"):
        partlat.read(saved(tmp_path, table().replace("s7", f"{header}\ns7")), header=True)


def test_a_header_in_capitals_among_words_stops(tmp_path):
    rows = "".join(f"{id},{'TB'[i % 2]} cell\n" for i, id in enumerate(NAMES))
    with pytest.raises(InputError, match="seems to be a header"):
        partlat.read(saved(tmp_path, "id,type\n" + rows.replace("Gus", "ID,TYPE\nGus")))


def test_a_comment_that_ends_a_line_stops(tmp_path):
    path = saved(tmp_path, table().replace("s3,1,0", "s3,1,0  # unsure"))
    with pytest.raises(InputError, match="may end with a comment"):
        partlat.read(path)
    assert contents(path, comments=True) == clean()
    assert contents(path, comments=False)["q"]["s3"] == "0  # unsure"


def test_a_subtotal_stops(tmp_path):
    path = saved(tmp_path, table().replace("s7", "North Total,8,3\ns7"))
    with pytest.raises(InputError, match=r"row 8, .* may be a subtotal"):
        partlat.read(path)
    assert contents(path, totals=False)["p"]["North Total"] == "8"


def test_totals_are_said_of_each_file(run, tmp_path):
    saved(tmp_path, "1\n1\n2\n2\n2\n1\nDone\n", "a.txt")
    saved(tmp_path, "1\n1\n2\n2\n2\n1\n", "b.txt")
    assert "--totals --no-totals if so" in run("compare a.txt b.txt", 2).err
    data = run("compare a.txt b.txt --totals --no-totals -m rand --json").data
    assert (data["n"], data["measures"]) == (6, {"rand": 1})


@pytest.mark.parametrize("header", ["who,p,q", ",p,q"])
def test_the_header_of_files_joined_end_to_end_is_no_element(tmp_path, header):
    text = table().replace("s7", "who,p,q\ns7").replace("who,p,q", header)
    assert contents(saved(tmp_path, text)) == clean()


def test_a_first_label_that_is_a_usual_heading_is_not_skipped(tmp_path):
    path = saved(tmp_path, "target,1\ncontrol,2\ntarget,1\ncontrol,2\ncontrol,3\n")
    with pytest.raises(InputError, match="may be a header"):
        partlat.read(path)
    assert [one.n for one in partlat.read(path, header=False).values()] == [5, 5]


@pytest.mark.parametrize("sizes", [[3], [2, 4], [2, 4, 6]])
def test_a_heading_k_above_the_labels_1_to_k_stops(tmp_path, sizes):
    frame = pd.DataFrame({k: [1 + i * k // 24 for i in range(24)] for k in sizes})
    path = saved(tmp_path, frame.to_csv(index=False))
    with pytest.raises(InputError, match="may be a header"):
        partlat.read(path)
    found = partlat.read(path, "table", header=True)
    assert found == {str(k): partlat.Partition(frame[k]) for k in sizes}


def test_a_first_line_that_counts_the_labels_stops(tmp_path):
    path = saved(tmp_path, "\n".join(["12", *P]), "p.txt")
    with pytest.raises(InputError, match="may be a header"):
        partlat.read(path)
    assert partlat.read(path, header=True) == {"12": partlat.Partition(P)}
