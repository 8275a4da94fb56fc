"""Problem files: tables with one row per point, as people save them."""

from invpac.files.reading import load, load_with_notes
from invpac.files.writing import save

__all__ = ["load", "load_with_notes", "save"]
