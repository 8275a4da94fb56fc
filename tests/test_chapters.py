"""What must be true of the stored notebooks, without running them."""

import json
import re

import papermill
import pytest
from sphinx.errors import ExtensionError

from invpac._sphinx.claims_page import executed_checks
from invpac.publishing import ROOT, chapters, parameters


@pytest.fixture(params=chapters())
def path(request):
    return chapters()[request.param]


def cells(path, kind):
    found = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [cell for cell in found if cell["cell_type"] == kind]


def test_every_notebook_is_in_the_contents():
    assert set((ROOT / "book").glob("*.ipynb")) == set(chapters().values())


def test_outputs_are_stored(path):
    """nbval passes a notebook whose outputs were stripped, and compares nothing."""
    code = cells(path, "code")
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell["outputs"]]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert any("invpac_check" in output.get("metadata", {}) for output in outputs)
    assert not any(output.get("name") == "stderr" for output in outputs)


def test_the_cell_after_the_parameters_guards_each_of_them(path):
    first, second = cells(path, "code")[:2]
    assert "parameters" in first["metadata"]["tags"]
    guard = "".join(second["source"]).split("accept(")[1]
    assert set(re.findall(r"(\w+)=", guard)) | {"seed"} == set(parameters(path))
    # papermill overlooks a parameter whose line has a second equals sign, even in a comment.
    assert papermill.inspect_notebook(path).keys() == parameters(path).keys()


def test_cells_are_short_and_there_are_exercises(path):
    assert max(len(cell["source"]) for cell in cells(path, "code")) <= 30
    prose = "".join(line for cell in cells(path, "markdown") for line in cell["source"])
    assert prose.count("{exercise}") == prose.count("{solution-start}") >= 2


def test_a_result_without_a_check_stops_the_build():
    assert executed_checks(list(chapters().values()))
    with pytest.raises(ExtensionError, match="no executed check for: shao Theorem 3$"):
        executed_checks([path for name, path in chapters().items() if name != "theorem-3"])
