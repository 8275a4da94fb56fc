import json
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from invpac import Problem, chapter, constructions, save
from invpac.cli import main
from invpac.figures import draw_table

BIRDS = str(Path(__file__).parent / "data" / "birds.csv")


@pytest.fixture
def invpac(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def invpac(*words):
        try:
            status = main(list(words))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return invpac


def test_the_json_report_has_format_1(invpac):
    status, out, err = invpac("report", BIRDS, "--json")
    found = json.loads(out)
    assert (status, err, found["format"], found["setting"]) == (0, "", 1, "relaxed")
    expected = {"vc": 1, "vc_o": 0, "vc_ao": 1, "dim": 3, "mu": "3/2"}
    assert {k: (found[k]["lower"], found[k]["upper"]) for k in expected} == {
        k: (value, value) for k, value in expected.items()
    }
    assert found["dim"]["witness"] == {"orbits": ["heron", "coot", "robin"]}
    assert found["curves"]["ERM"]["mean_error"][-1] < found["curves"]["DA"]["mean_error"][-1]


def test_the_text_report_warns_of_harm(invpac):
    text = " ".join(invpac("report", BIRDS)[1].split())
    assert "augmentation can hurt" in text
    assert "DA's mean error is higher than ERM's" in text


def test_which_class_is_called_1_changes_no_curve(invpac):
    rows = [line.split(",") for line in Path(BIRDS).read_text().splitlines()]
    for row in rows[1:]:
        for j in (2, 4, 5, 6):
            row[j] = str(1 - int(row[j]))
    Path("flipped.csv").write_text("\n".join(map(",".join, rows)))
    options = ("--json", "--time-limit", "inf")
    curves = [
        json.loads(invpac("report", f, *options)[1])["curves"] for f in (BIRDS, "flipped.csv")
    ]
    assert curves[0] == curves[1]


def test_a_report_out_of_time_gives_bounds_and_says_so(invpac):
    save(constructions.random_problem(300, 100, 2, rng=0), "big.csv")
    found = json.loads(invpac("report", "big.csv", "--json", "--time-limit", "0.2")[1])
    assert found["vc"]["lower"] < found["vc"]["upper"]
    assert "the time limit ran out" in " ".join(found["reading"])
    assert (found["setting"], found["curves"]) == (None, {})


def test_list_gives_parameters(invpac):
    [line] = [line for line in invpac("list")[1].splitlines() if line.startswith("theorem-2 ")]
    assert "d=4" in line


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("report nowhere.csv", "nowhere.csv: No such file"),
        ("report mine.txt", "mine.txt: found no"),
        ("report .", "Is a directory"),
        ("report mine.txt --time-limit -1", "--time-limit"),
        ("report", "required"),
        ("run theorem-99", "no chapter 'theorem-99'"),
        ("run theorem-2 -p dd 5", "no parameter 'dd'; it has seed, trials, d, p"),
        ("run theorem-2 -p d x", "d must be a whole number"),
        ("run theorem-2 -o mine.txt", "mine.txt exists"),
        ("build .", "not an empty folder"),
        ("build mine.txt --force", "not an empty folder"),
    ],
)
def test_errors_are_short_and_overwrite_nothing(invpac, words, message):
    Path("mine.txt").write_text("mine")
    status, out, err = invpac(*words.split())
    assert status != 0
    assert out == ""
    assert message in err
    assert len(err.splitlines()) <= 2
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("mine.txt", "mine")]


def test_names_stay_text_in_tables_figures_and_the_terminal(invpac, monkeypatch):
    name, shown = "<b>$\\frac{$\x1b[2J", []
    monkeypatch.setattr(chapter, "display", lambda bundle, raw: shown.append(bundle["text/html"]))
    chapter.table([name], [[name]])
    chapter.paragraphs([name])
    assert all("<b>" not in html and "mathjax_ignore" in html for html in shown)
    problem = Problem([[0], [1]], point_names=[name], hypothesis_names=[name, "h"])
    save(problem, "names.csv")
    assert "\x1b" not in invpac("report", "names.csv")[1]
    draw_table(problem)
    plt.gcf().canvas.draw()  # would raise if the dollar signs were read as mathematics
    plt.close()
