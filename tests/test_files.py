import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from invpac import Problem, Task, load, save
from invpac.files import load_with_notes, sheet

BIRDS = Path(__file__).parent / "data" / "birds.csv"
TEXT, FRAME = BIRDS.read_text(encoding="utf-8"), pd.read_csv(BIRDS)
CLASSES = ["label", "wet_ground", "dry_ground", "long_legs"]


def content(task):
    problem = task.problem
    arrays = [problem.hypotheses, problem.orbits, task.labels, task.weights.round(12)]
    return [array.tolist() for array in arrays]


def spelt(zero, one, columns=CLASSES):
    return FRAME.assign(**{name: FRAME[name].map({0: zero, 1: one}) for name in columns})


@pytest.fixture
def read(tmp_path):
    def read(data):
        path = tmp_path / "problem.csv"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return load_with_notes(path)

    return read


def test_the_clean_file():
    task = load(BIRDS)
    assert task.problem.hypothesis_names == ("wet_ground", "dry_ground", "long_legs")
    assert task.problem.orbit_names == ("heron", "coot", "robin")
    assert task.problem.hypotheses[2].tolist() == [1, 1, 0, 0, 0, 0]
    assert task.weights * 4.5 == pytest.approx([2, 0, 1, 0, 1.5, 0])
    assert (task.labels.tolist(), task.setting) == ([1, 0, 1, 0, 0, 0], "relaxed")


SAVED = {
    "pandas index": FRAME.to_csv(),
    "pandas twice": FRAME.reset_index(names="Unnamed: 0").to_csv(),
    "named index": FRAME.to_csv(index_label="id"),
    "points as index": FRAME.set_index("point").rename_axis(None).to_csv(),
    "R write.csv": FRAME.to_csv(quoting=csv.QUOTE_NONNUMERIC),
    "R write.table": FRAME.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "Excel in German": (
        "Vögel, Übersicht;;;;;;\r\n;;;;;;\r\n"
        + spelt("Landvogel", "Wasservogel").to_csv(sep=";", decimal=",", index=False)
        + ";;;;;;\r\n"
    ).encode("cp1252"),
    "decimal commas everywhere": spelt(0.0, 1.0).to_csv(sep=";", decimal=",", index=False),
    "UTF-16 tabs": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "old Mac": TEXT.replace("\n", "\r"),
    "upper case": TEXT.upper(),
    "spaces": TEXT.replace(",", " , "),
    "empty rows and columns": "\n\n" + TEXT.replace("\n", ",,\n\n"),
    "signs": spelt("-1", "+1").to_csv(index=False),
    "digits": spelt(3, 8).to_csv(index=False),
    "words": spelt("No", "yes").to_csv(index=False),
    "booleans beside numbers": spelt(False, True, CLASSES[1:]).to_csv(index=False),
    "booleans beside signs": spelt(False, True).assign(label=2 * FRAME.label - 1).to_csv(),
    "no label at weight 0": FRAME.assign(label=FRAME.label.where(FRAME.weight > 0)).to_csv(),
    "percentages": FRAME.assign(weight=[f"{10 * w}%" for w in FRAME.weight]).to_csv(),
    "two forms of an accent": TEXT.replace("d,coot", "d,co\u00f6t", 1).replace(
        ",coot", ",coo\u0308t"
    ),
    "a quoted comma": TEXT.replace("robin on a pond", '"robin, wet"'),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it(read, form):
    assert content(read(SAVED[form])[0]) == content(load(BIRDS))


@pytest.mark.parametrize("delimiter", [" ", ","])
def test_numpys_savetxt(tmp_path, delimiter):
    numbers = FRAME.drop(columns="point").assign(orbit=[0, 0, 1, 1, 2, 2])
    np.savetxt(tmp_path / "a.txt", numbers, delimiter=delimiter, header=delimiter.join(numbers))
    assert content(load(tmp_path / "a.txt")) == content(load(BIRDS))


@pytest.mark.parametrize("frame", [FRAME, FRAME.set_index("orbit"), spelt(False, True)])
def test_a_dataframe(frame):
    assert content(load(frame)) == content(load(BIRDS))


def test_a_title_with_more_words_than_the_table_has_rows(read):
    assert read("Results of the second run\norbit;deep net\na b;1\n")[0].hypotheses.tolist() == [
        [1]
    ]


def test_readings_that_are_not_obvious_are_noted(read):
    assert "'id' is read as row numbers" in read(SAVED["named index"])[1][0]
    assert "'Wasservogel' is read as label 1" in read(SAVED["Excel in German"])[1][0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("coot,1,1,1", "coot,1,1,0.8", "line 4, column 'wet_ground': '0.8' is a score"),
        ("coot,1,1,1", "coot,1,1,2", "line 4, column 'wet_ground': '2' is a third class"),
        ("coot,1,1,1", "coot,1,1,", "line 4, column 'wet_ground': the empty cell is a missing"),
        ("coot,1,1,1", "coot,NA,1,1", "line 4, column 'label': 'NA' is a missing"),
        ("coot,1,1,1,0,0", "coot,1,1,1", "line 4, column 'dry_ground': the empty cell"),
        ("coot,1,1,1", "coot,1,1,1,1", "line 4, column 8: '0' lies past"),
        ("field,coot", "field,Coot", "line 5, column 'orbit': 'Coot' looks like 'coot'"),
        ("heron in", "her\0n in", "save it as CSV"),
        ("pond,coot", "pond,", "line 4, column 'orbit'"),
        ("coot,1,1,", "coot,1,-1,", "line 4, column 'weight': '-1' is not a weight"),
        ("coot,1,1,", 'coot,1,"1,000",', "line 4, column 'weight': '1,000' may be"),
        ("coot,1,0,", "coot,0,1,", "line 5, column 'label'.*line 4.*orbit 'coot'"),
        ("long_legs", "wet_ground", "line 1, column 7: the name 'wet_ground' is repeated"),
        ("long_legs", "LABEL", "'LABEL' is repeated"),
        ("dry_ground", "", "column 6: '0' stands in a column without a name"),
        ("orbit", "group", "no header with a column named 'orbit'"),
        (TEXT, "", "empty"),
        (TEXT, "orbit,h\n", "no point"),
        (TEXT, "point,orbit\na,b\n", "class is empty"),
    ],
)
def test_what_is_wrong_is_refused_with_its_place(read, old, new, message):
    with pytest.raises(ValueError, match=message):
        read(TEXT.replace(old, new))


def test_a_table_of_scores_is_refused_without_being_kept():
    scores = pd.DataFrame(np.random.default_rng(0).random((300, 100))).add_prefix("h")
    with pytest.raises(ValueError, match="row 0, column 'h0'.*is a score"):
        load(scores.assign(orbit=range(300)))


def test_binary_files_are_refused(read):
    with pytest.raises(ValueError, match="save it as CSV"):
        read(b"PK\x03\x04" + bytes(range(256)) * 4)


@pytest.mark.parametrize("limit", ["MOST_CELLS", "MOST_BYTES"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(sheet, limit, 20)
    with pytest.raises(ValueError, match="the limit is 20"):
        load(BIRDS)


awkward = st.text("aA. =+-@'\",;\t\n#<$é0", min_size=1, max_size=6)


@given(st.lists(awkward, min_size=6, max_size=6, unique=True), st.booleans())
def test_saving_keeps_everything_and_writes_no_formula(tmp_path_factory, names, labelled):
    problem = Problem(
        [[0, 1], [1, 1]], names[:2], point_names=names[2:4], hypothesis_names=names[4:]
    )
    subject = Task(problem, [1, 0], [1, 2]) if labelled else problem
    path = tmp_path_factory.mktemp("saved") / "problem.csv"
    save(subject, path)
    back = load(path)
    if labelled:
        assert content(back) == content(subject)
        back = back.problem
    assert [*back.orbit_names, *back.point_names, *back.hypothesis_names] == names
    assert np.array_equal(back.hypotheses, problem.hypotheses)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(tuple("=+-@\t")) for row in csv.reader(file) for cell in row)


@pytest.mark.parametrize("label", [0, 1])
def test_a_file_with_one_class_keeps_it(tmp_path, label):
    save(Problem([[label] * 2]), tmp_path / "a.csv")
    assert load(tmp_path / "a.csv").hypotheses.tolist() == [[label] * 2]


def test_saving_overwrites_nothing_unasked(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("mine")
    with pytest.raises(FileExistsError):
        save(Problem([[0]]), path)
    with pytest.raises(ValueError, match="'Label' is empty, repeated or reserved"):
        save(Problem([[0]], hypothesis_names=["Label"]), path, overwrite=True)
    assert path.read_text() == "mine"
