"""Re-run one chapter through papermill."""

import logging
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, TypeVar

from invpac.publishing.contents import find, typed

QUIET = ["--log-level=CRITICAL"]  # or the kernel adds its own warnings to our one line of error
_STARTS = 3

T = TypeVar("T")


def with_a_kernel(work: Callable[[], T]) -> T:
    """Do work that starts a kernel, and try again if the kernel dies before it has run anything.

    Jupyter picks free ports before the kernel binds them. When kernels start side by side, another
    can take one in between.
    """
    for _ in range(_STARTS - 1):
        try:
            return work()
        except RuntimeError as error:
            if not str(error).startswith("Kernel died before replying"):
                raise
    return work()


def run(name: str, texts: dict[str, str], output: Path, force: bool) -> None:
    """Execute a chapter with some parameters given as text, and write it only if it succeeds.

    An output whose name ends in .html is one page that needs no network; any other is a notebook.
    """
    path = find(name)
    values = {key: typed(path, key, [text])[0] for key, text in texts.items()}
    check_writable(output, force)
    use_this_environment()
    import nbformat

    from invpac.publishing.page import as_page

    notebook, error = executed(path, values, progress_bar=sys.stderr.isatty())
    if error is not None:
        raise ValueError(f"{name} stopped: {error.evalue}")
    is_page = output.suffix.lower() in (".html", ".htm")
    output.write_text(as_page(notebook) if is_page else nbformat.writes(notebook), encoding="utf-8")


def executed(path: Path, values: dict[str, object], progress_bar: bool = False) -> tuple[Any, Any]:
    """The notebook as papermill leaves it, and the error that stopped it, or None."""
    import nbformat
    import papermill

    error = None
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    with TemporaryDirectory() as folder:
        draft = Path(folder, "draft.ipynb")
        try:
            with_a_kernel(
                lambda: papermill.execute_notebook(
                    path,
                    draft,
                    values,
                    progress_bar=progress_bar,
                    request_save_on_cell_execute=False,
                    extra_arguments=QUIET,
                )
            )
        except papermill.PapermillExecutionError as failure:
            error = failure
        return nbformat.read(draft, as_version=4), error


def check_writable(output: Path, force: bool) -> None:
    """Refuse now an output that could not, or should not, be written after the work."""
    if output.exists() and not force:
        raise ValueError(f"{output} exists; give another name with -o, or add --force")
    if output.is_dir() or not output.parent.is_dir():
        raise ValueError(f"{output} must name a file in a folder that exists")
    try:
        with output.open("ab") if output.exists() else TemporaryFile(dir=output.parent):
            pass
    except OSError as error:
        raise ValueError(f"{output} cannot be written: {error.strerror}") from None


def use_this_environment() -> None:
    """Check that the book's tools are installed, and make Jupyter use this Python."""
    if not all(map(find_spec, ("papermill", "ipykernel", "jupyter_book", "nbconvert"))):
        raise ValueError("this needs the extra: install again from the same source as invpac[book]")
    # Otherwise another environment's python3 kernel could win, without a word.
    os.environ["JUPYTER_PATH"] = str(Path(sys.prefix, "share", "jupyter"))
