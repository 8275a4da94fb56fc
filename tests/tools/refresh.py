"""Execute chapters and store their outputs, with nothing that changes from run to run."""

import sys
from base64 import b64decode
from time import perf_counter

import nbformat
from joblib import Parallel, delayed
from nbclient import NotebookClient

from invpac.publishing import ROOT, chapters
from invpac.publishing.running import with_a_kernel


def folds(tags):
    """The metadata that make Jupyter and nbconvert treat a tagged cell as the book does."""
    if "solution" in tags:
        return {"collapsed": True, "jupyter": {"outputs_hidden": True, "source_hidden": True}}
    if "remove-input" in tags or "remove-cell" in tags:
        return {"jupyter": {"source_hidden": True}, "transient": {"remove_source": True}}
    return {}


def refresh(path):
    start = perf_counter()
    notebook = nbformat.read(path, as_version=4)
    options = {
        "record_timing": False,
        "coalesce_streams": True,
        "extra_arguments": ["--log-level=ERROR"],
    }
    with_a_kernel(lambda: NotebookClient(notebook, **options).execute())
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        for key in ("collapsed", "jupyter", "transient"):
            cell.metadata.pop(key, None)
        cell.metadata.update(folds(tags))
        if "headline" in tags:  # the README's figure
            picture = b64decode(cell.outputs[-1].data["image/png"])
            (ROOT / "book" / "_static" / "headline.png").write_bytes(picture)
    nbformat.write(notebook, path)
    print(f"{path.stem}: {perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    Parallel(n_jobs=-1)(delayed(refresh)(chapters()[name]) for name in sys.argv[1:] or chapters())
