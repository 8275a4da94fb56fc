"""Find the book's chapters, run one, or build them all, wherever the package is installed."""

import ast
import json
import logging
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

_QUIET = ["--log-level=CRITICAL"]  # or the kernel adds its own warnings to our one line of error
_PACKAGE = Path(__file__).parent
# A wheel carries the book inside the package. In a checkout it lies beside it.
ROOT = _PACKAGE / "_book" if (_PACKAGE / "_book").is_dir() else _PACKAGE.parent


def chapters() -> dict[str, Path]:
    """The notebooks, by name, in reading order."""
    names = re.findall(r"file: book/(\S+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))
    paths = (ROOT / "book" / f"{name}.ipynb" for name in names)
    return {path.stem: path for path in paths if path.exists()}


def parameters(notebook: Path) -> dict[str, Any]:
    """A chapter's parameters, with their defaults."""
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    [source] = [c["source"] for c in cells if "parameters" in c["metadata"].get("tags", [])]
    return {
        ast.unparse(line.targets[0]): ast.literal_eval(line.value)
        for line in ast.parse("".join(source)).body
        if isinstance(line, ast.Assign)
    }


def run(name: str, texts: dict[str, str], output: Path, force: bool) -> None:
    """Execute a chapter with some parameters given as text, and write it only if it succeeds."""
    if name not in chapters():
        raise ValueError(f"there is no chapter {name!r}; `invpac list` names them")
    defaults = parameters(chapters()[name])
    for key in texts.keys() - defaults.keys():
        raise ValueError(f"{name} has no parameter {key!r}; it has {', '.join(defaults)}")
    values = {key: _typed(key, text, defaults[key]) for key, text in texts.items()}
    if output.exists() and not force:
        raise ValueError(f"{output} exists; give another name with -o, or add --force")
    if output.is_dir() or not output.parent.is_dir():
        raise ValueError(f"{output} must name a file in a folder that exists")
    _use_this_environment()
    import papermill

    logging.disable(logging.ERROR)
    with TemporaryDirectory() as folder:
        draft = Path(folder, "draft.ipynb")
        try:
            papermill.execute_notebook(
                chapters()[name],
                draft,
                values,
                progress_bar=sys.stderr.isatty(),
                extra_arguments=_QUIET,
            )
        except papermill.PapermillExecutionError as error:
            raise ValueError(f"{name} stopped: {error.evalue}") from None
        shutil.copyfile(draft, output)


def build(target: Path, force: bool) -> None:
    """Execute every chapter, and put the HTML book in `target`."""
    if target.exists() and not (target.is_dir() and (force or not any(target.iterdir()))):
        raise ValueError(f"{target} is not an empty folder; name a new one, or add --force")
    _use_this_environment()
    target.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
        shutil.copytree(ROOT / "book", Path(folder, "book"))
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy(ROOT / name, folder)
        done = subprocess.run([*command, ".", "-W", "-n"], cwd=folder, stderr=subprocess.PIPE)
        if done.returncode:
            (target / "build.log").write_bytes(done.stderr)
            raise ValueError(f"the build failed; its errors are in {target / 'build.log'}")
        shutil.copytree(Path(folder, "_build", "html"), target, dirs_exist_ok=True)


def _typed(key: str, text: str, default: object) -> object:
    try:
        return type(default)(text)  # type: ignore[call-arg]
    except ValueError:
        kind = "a whole number" if isinstance(default, int) else "a number"
        raise ValueError(f"{key} must be {kind}, not {text!r}") from None


def _use_this_environment() -> None:
    if not all(find_spec(module) for module in ("papermill", "ipykernel", "jupyter_book")):
        raise ValueError("this needs the extra: install again from the same source as invpac[book]")
    # Otherwise another environment's python3 kernel could win, without a word.
    os.environ["JUPYTER_PATH"] = str(Path(sys.prefix, "share", "jupyter"))
