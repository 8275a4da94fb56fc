"""Execute chapters and store their outputs, with nothing that changes from run to run."""

import sys
from base64 import b64decode
from time import perf_counter

import nbformat
from joblib import Parallel, delayed
from nbclient import NotebookClient

from invpac.publishing import ROOT, chapters


def refresh(path):
    start = perf_counter()
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook, record_timing=False, coalesce_streams=True, extra_arguments=["--log-level=ERROR"]
    ).execute()
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    nbformat.write(notebook, path)
    for cell in notebook.cells:
        if "headline" in cell.metadata.get("tags", []):  # the README's figure
            picture = b64decode(cell.outputs[-1].data["image/png"])
            (ROOT / "book" / "_static" / "headline.png").write_bytes(picture)
    print(f"{path.stem}: {perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    Parallel(n_jobs=2)(delayed(refresh)(chapters()[name]) for name in sys.argv[1:] or chapters())
