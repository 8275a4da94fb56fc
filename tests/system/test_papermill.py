import json
import subprocess
import sys
from pathlib import Path

import pytest
from variations import VARIATIONS

from invpac.publishing import chapters, parameters


def papermill(folder, name, values):
    options = [word for key, value in values.items() for word in ("-p", key, str(value))]
    command = [sys.executable, "-m", "papermill", chapters()[name], "out.ipynb", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_every_chapter_has_variations():
    assert VARIATIONS.keys() == chapters().keys()


@pytest.mark.parametrize(
    ("name", "values"),
    [(name, values) for name, some in VARIATIONS.items() for values in some],
    ids=lambda value: value if isinstance(value, str) else ",".join(value),
)
def test_a_chapter_holds_for_other_parameters(tmp_path, name, values):
    fewer = {"trials": 100} if "trials" in parameters(chapters()[name]) else {}
    done = papermill(tmp_path, name, {"seed": 2**70 + 1, **fewer, **values})
    assert done.returncode == 0, done.stderr[-3000:]
    cells = json.loads(Path(tmp_path, "out.ipynb").read_text(encoding="utf-8"))["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert any("invpac_check" in output.get("metadata", {}) for output in outputs)
    assert not [output["text"] for output in outputs if output.get("name") == "stderr"]


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"dd": 5}, "no parameter 'dd'"),
        ({"d": -1}, "d = -1 is out of range"),
        ({"d": 40}, "d = 40 is out of range"),
        ({"d": 2.5}, "d = 2.5 is out of range"),
        ({"seed": "one"}, "seed = 'one' is out of range"),
    ],
)
def test_a_bad_parameter_fails_and_says_what_is_accepted(tmp_path, values, complaint):
    done = papermill(tmp_path, "theorem-2", values)
    assert done.returncode != 0
    assert complaint in done.stderr
    assert "d: a whole number from 1 to 8" in done.stderr
