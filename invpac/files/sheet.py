"""From a file or a DataFrame to a rectangle of cells under a header."""

import csv
import io
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, dropwhile, islice
from os import PathLike
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from invpac._arrays import Array

MOST_CELLS = 25_000_000
MOST_BYTES = 300_000_000
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_NO_HEADER = "found no header with a column named 'orbit' and a column of predictions"
_TOP = 50  # lines in which the separator and the header are looked for


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table in which each distinct text is stored once."""

    header: list[str]
    cells: Array  # [row, column]: positions in `texts`
    texts: list[str]
    shielded: set[str]  # the texts that stood in single quotes
    rows: list[int]  # each row's line in the file, or its position in the DataFrame
    unit: str  # "line" or "row"
    heading: str  # where the header is
    complete: bool  # False if reading stopped at a flood of different values

    def column(self, j: int) -> list[str]:
        return [self.texts[code] for code in self.cells[:, j].tolist()]

    def refuse(self, i: int, j: int, why: str) -> ValueError:
        """An error that points at one cell."""
        text = self.texts[self.cells[i, j]]
        place = f"{self.unit} {self.rows[i]}, column {self.header[j] or j + 1!r}"
        return ValueError(f"{place}: {shown(text) if text else 'the empty cell'} {why}")


def shown(text: str) -> str:
    """A user's text, quoted and cut to fit in a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def clean(cell: str) -> str:
    """Drop surrounding spaces, and the single quotes in which `save` shields an awkward name."""
    text = cell.strip()
    return text[1:-1] if _is_shielded(text) else normalize("NFC", text)


def _is_shielded(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] == "'"


def read_sheet(source: Any) -> Sheet:
    """Read a path or a pandas DataFrame."""
    if isinstance(source, str | PathLike):
        return _from_file(Path(source))
    if not hasattr(source, "to_csv"):
        raise TypeError(f"expected a path or a pandas DataFrame, not {type(source).__name__}")
    _must_fit(source.size)
    rows = csv.reader(io.StringIO(source.to_csv(), newline=""))
    return _gather(enumerate(rows, start=-1), "row")


def _from_file(path: Path) -> Sheet:
    import chardet
    import clevercsv

    if (size := path.stat().st_size) > MOST_BYTES:
        raise ValueError(f"the file has {size:,} bytes, and the limit is {MOST_BYTES:,}")
    data = path.read_bytes()
    if not data.strip():
        raise ValueError("the file is empty")
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise ValueError("this is not text in UTF-8, UTF-16 or Windows-1252: save it as CSV")
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    try:
        table = dropwhile(lambda line: "orbit" not in line.casefold(), islice(lines, _TOP))
        top = [line.rstrip("\r\n")[:4000] for line in table if line.strip()]  # without the title
        if not top:
            raise ValueError(_NO_HEADER)
        dialect = clevercsv.Sniffer().sniff("\n".join(top), delimiters=",;\t ")
        if dialect is None or not dialect.delimiter:
            raise ValueError("found no columns separated by commas, semicolons, tabs or spaces")
        _must_fit(data.count(dialect.delimiter.encode()))
        lines.seek(0)
        reader = csv.reader(lines, delimiter=dialect.delimiter, skipinitialspace=True)
        return _gather(((reader.line_num, row) for row in reader), "line")
    except UnicodeError as error:
        raise ValueError(f"the file is not valid {encoding}: save it as CSV in UTF-8") from error
    except clevercsv.Error as error:
        raise ValueError(f"this is not plain text ({error}): save it as CSV") from error
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num}: {error}; is a quotation mark open?") from error


def _must_fit(cells: int) -> None:
    if cells > MOST_CELLS:
        raise ValueError(f"the table has {cells:,} cells or more, and the limit is {MOST_CELLS:,}")


def _trimmed(rows: Iterable[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """Drop the empty cells that end a row, and the rows that have nothing else."""
    for line, row in rows:
        while row and not row[-1].strip():
            row.pop()
        if row:
            yield line, row


def _header(rows: Iterator[tuple[int, list[str]]]) -> tuple[int, list[str]]:
    for line, row in islice(rows, _TOP):
        if row[0].strip() == "#" and len(row) > 1:  # NumPy writes its header as a comment
            row = row[1:]
        names = [clean(cell) for cell in (row[0].removeprefix("# "), *row[1:])]
        if "orbit" in map(str.casefold, names) and len(names) > 1:
            return line, names
    raise ValueError(_NO_HEADER)


def _gather(numbered: Iterable[tuple[int, list[str]]], unit: str) -> Sheet:
    rows = _trimmed(numbered)
    top, header = _header(rows)
    first = next(rows, None)
    if first is None:
        raise ValueError("there is a header, but no point under it")
    if len(first[1]) == len(header) + 1:  # R gives its row names no header cell
        header = ["", *header]
    codes: dict[str, int] = defaultdict(count().__next__)
    cells, lines, complete = array("i"), [], True
    for line, row in chain([first], rows):
        if len(row) > len(header):
            raise ValueError(
                f"{unit} {line}, column {len(row)}: {shown(row[-1])} lies past the header's "
                f"{len(header)} columns; does a cell hold an unquoted separator?"
            )
        cells.extend(map(codes.__getitem__, chain(row, [""] * (len(header) - len(row)))))
        lines.append(line)
        _must_fit(len(cells))
        if len(codes) > 10_000 + 8 * len(lines):  # not two classes: keep no more of it
            complete = False
            break
    table = np.frombuffer(cells, dtype=np.intc).reshape(len(lines), len(header))
    heading = f"line {top}" if unit == "line" else "the header"
    shielded = {clean(text) for text in codes if _is_shielded(text.strip())}
    return Sheet(header, table, list(map(clean, codes)), shielded, lines, unit, heading, complete)
