"""Time this checkout beside an earlier commit, check that they agree, and print a table."""

import argparse
import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
import workloads

ROOT = Path(__file__).resolve().parents[2]
CHAPTER = "book/theorem-2.ipynb"


def unpacked(commit, folder):
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder


def measured(name, side):
    """A workload's seconds, unsettled bounds and answers, in a new Python with this side's code."""
    command = [sys.executable, workloads.__file__, name]
    output = subprocess.check_output(command, cwd=side, env=os.environ | {"PYTHONPATH": str(side)})
    source, *outcome = json.loads(output)
    if not Path(source).is_relative_to(side):
        sys.exit(f"{name} ran {source}, which is not in {side}")
    return outcome


def agree(first, second):
    """Whether each pair of bounds leaves room for one value."""
    return all(
        max(Fraction(a), Fraction(c)) <= min(Fraction(b), Fraction(d))
        for (a, b), (c, d) in zip(first, second, strict=True)
    )


def row(name, before, after, bounds=("", "")):
    cells = [
        f"{seconds:.2f} s" + (f", only bounds: {open_}" if open_ else "")
        for seconds, open_ in zip((before, after), bounds, strict=True)
    ]
    ratio = "" if any(bounds) else f"{before / after:.1f}"
    print(f"| {name} | {' | '.join(cells)} | {ratio} |", flush=True)


def make(side, target):
    """The seconds that a target takes. Its output is shown only if it fails."""
    unset = ("CI", "PYTHONPATH", "MAKEFLAGS", "PYTHONDONTWRITEBYTECODE")
    plain = {k: v for k, v in os.environ.items() if k not in unset}
    start = perf_counter()
    done = subprocess.run(
        ["make", target], cwd=side, env=plain, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    if done.returncode:
        sys.stderr.buffer.write(done.stdout)
        sys.exit(f"make {target} failed in the {side.name} copy")
    return perf_counter() - start


def after_an_edit(side):
    path = side / CHAPTER
    original, notebook = path.read_bytes(), nbformat.read(path, as_version=4)
    [cell for cell in notebook.cells if cell.cell_type == "code"][-1].source += "\nedited = True"
    nbformat.write(notebook, path)
    seconds = make(side, "book")
    path.write_bytes(original)
    return seconds


def builds(sides):
    for side in sides:
        make(side, ".venv/.ready")
    row("`make book`", *(make(side, "book") for side in sides))
    row("`make book` after editing one chapter", *map(after_an_edit, sides))
    for side in sides:
        make(side, "clean")
    row("`make test`", *(make(side, "test") for side in sides))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default="405ede2", help="by default %(default)s")
    parser.add_argument("--only", default="", help="only the workloads whose names contain this")
    parser.add_argument(
        "--make",
        action="store_true",
        help="also time make book and make test, in clean copies of the commit and of HEAD",
    )
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        earlier = unpacked(options.commit, folder / "earlier")
        print(
            f"| Work | At {options.commit} | Here | Times faster |\n|---|---|---|---|", flush=True
        )
        for work in (work for work in workloads.WORKLOADS if options.only in work):
            seconds, bounds, answers = zip(
                measured(work, earlier), measured(work, ROOT), strict=True
            )
            if not agree(*answers):
                sys.exit(f"{work}: {options.commit} says {answers[0]}, and we say {answers[1]}")
            row(work, *seconds, bounds)
        if options.make:
            builds([earlier, unpacked("HEAD", folder / "current")])


if __name__ == "__main__":
    main()
