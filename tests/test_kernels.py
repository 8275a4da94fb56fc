"""A kernel that loses its port to another program is started again."""

import socket

import nbformat
import pytest
from jupyter_client.provisioning import LocalProvisioner

from invpac._sphinx import execution
from invpac.publishing.running import executed, with_a_kernel


@pytest.fixture
def chapter(tmp_path, monkeypatch):
    """A notebook whose first kernel finds one of its ports taken."""
    launch, launches = LocalProvisioner.launch_kernel, []

    async def too_late(self, *arguments, **options):
        if not launches:
            taken.bind(("127.0.0.1", self.connection_info["shell_port"]))
            taken.listen()
        launches.append(self)
        return await launch(self, *arguments, **options)

    monkeypatch.setattr(LocalProvisioner, "launch_kernel", too_late)
    # nbclient leaves an exit handler for the dead kernel, which would print a traceback.
    monkeypatch.setattr("nbclient.client.atexit.register", lambda handler: handler)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("print(6 * 7)")])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "", "language": "python"}
    nbformat.write(notebook, tmp_path / "chapter.ipynb")
    with socket.socket() as taken:
        yield tmp_path / "chapter.ipynb"
    assert len(launches) > 1


def test_the_build_starts_another_kernel(chapter):
    target = chapter.with_name("run.ipynb")
    execution._execute(chapter, target, "")
    assert nbformat.read(target, as_version=4).cells[0].outputs[0].text == "42\n"


def test_a_rerun_starts_another_kernel(chapter):
    notebook, _ = executed(chapter, {})
    assert notebook.cells[0].outputs[0].text == "42\n"


@pytest.mark.parametrize(("message", "tries"), [("Kernel died before replying", 3), ("other", 1)])
def test_a_lasting_failure_is_raised(message, tries):
    calls = []

    def work():
        calls.append(message)
        raise RuntimeError(message)

    with pytest.raises(RuntimeError, match=message):
        with_a_kernel(work)
    assert len(calls) == tries
