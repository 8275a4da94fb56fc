"""Gather the checks that this build executed into the claims page and claims.json."""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective

from invpac.claims import REMARKS, RESULTS
from invpac.publishing import chapters

Check = dict[str, str]


class Placeholder(nodes.General, nodes.Element):
    """Stands for one paper's tables until every chapter has run."""


class ClaimsDirective(SphinxDirective):
    """`{claims} shao` gives a verdict on each result, and `{claims} shao checks` every check."""

    required_arguments = 1
    optional_arguments = 1

    def run(self) -> list[nodes.Node]:
        return [Placeholder(paper=self.arguments[0], every_check=len(self.arguments) > 1)]


def executed_checks(notebooks: list[Path]) -> list[Check]:
    """The checks recorded in executed notebooks, in the papers' order. No result may lack one."""
    checks = [
        {**output["metadata"]["invpac_check"], "chapter": path.stem}
        for path in notebooks
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]
        for output in cell.get("outputs", [])
        if "invpac_check" in output.get("metadata", {})
    ]
    checked = {(check["paper"], check["item"]) for check in checks}
    bare = [f"{p} {item}" for p in RESULTS for item in RESULTS[p] if (p, item) not in checked]
    if bare:
        raise ExtensionError(f"no executed check for: {', '.join(bare)}")
    order = [(paper, item) for paper in RESULTS for item in RESULTS[paper] + REMARKS[paper]]
    return sorted(checks, key=lambda check: order.index((check["paper"], check["item"])))


def gather(app: Any, env: Any) -> list[str]:
    """Read this build's notebooks, and have the claims page written again."""
    folder = Path(env.mystnb_config.output_folder)
    env.invpac_checks = executed_checks([folder / "book" / p.name for p in chapters().values()])
    return ["book/claims"]


def fill(app: Any, doctree: nodes.document, docname: str) -> None:
    """Replace each placeholder by its table."""

    def link(check: Check, text: str) -> nodes.Node:
        uri = app.builder.get_relative_uri(docname, f"book/{check['chapter']}")
        anchor = f"#{check['anchor']}" if app.builder.format == "html" else ""
        return nodes.reference("", text, internal=True, refuri=uri + anchor)

    for placeholder in list(doctree.findall(Placeholder)):
        checks = [c for c in app.env.invpac_checks if c["paper"] == placeholder["paper"]]
        rows: list[list[Any]] = []
        if placeholder["every_check"]:
            header = {"Item": 2, "Check": 6, "Verdict": 2, "Evidence": 2}
            rows = [
                [c["item"], link(c, c["statement"]), _verdict(c), c["evidence"]] for c in checks
            ]
        else:
            header = {"Item": 3, "Verdict": 2, "Evidence": 4, "Checked in": 4}
            for key in dict.fromkeys((c["item"], c["verdict"]) for c in checks):
                same = [c for c in checks if (c["item"], c["verdict"]) == key]
                evidence = "; ".join(sorted({c["evidence"] for c in same}))
                links = nodes.inline()
                for chapter in dict.fromkeys(c["chapter"] for c in same):
                    links += [nodes.Text(", ")] * bool(links.children)
                    links += link(next(c for c in same if c["chapter"] == chapter), chapter)
                rows.append([key[0], _verdict(same[0]), evidence, links])
        placeholder.replace_self(_table(header, rows))


def write_json(app: Any, error: Exception | None) -> None:
    """Put claims.json beside the HTML."""
    if error is None and app.builder.format == "html":
        text = json.dumps(app.env.invpac_checks, indent=2, ensure_ascii=False)
        Path(app.outdir, "claims.json").write_text(text + "\n", encoding="utf-8")


def _verdict(check: Check) -> nodes.Node:
    return (nodes.inline if check["verdict"] == "consistent" else nodes.strong)(
        "", check["verdict"]
    )


def _table(header: dict[str, int], rows: list[list[Any]]) -> nodes.table:
    """A table whose header gives each column's relative width."""

    def row(cells: Any) -> nodes.row:
        parts = (nodes.Text(cell) if isinstance(cell, str) else cell for cell in cells)
        return nodes.row("", *(nodes.entry("", nodes.paragraph("", "", part)) for part in parts))

    group = nodes.tgroup(
        "", *(nodes.colspec(colwidth=w) for w in header.values()), cols=len(header)
    )
    group += [nodes.thead("", row(header)), nodes.tbody("", *map(row, rows))]
    return nodes.table("", group, classes=["colwidths-given", "longtable", "invpac-claims"])
