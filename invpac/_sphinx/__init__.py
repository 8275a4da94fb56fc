"""The book's Sphinx extension: the papers' numbers, source listings and the claims page."""

from typing import Any

from sphinx.application import Sphinx

from invpac._sphinx import claims_page
from invpac._sphinx.listings import Listing
from invpac._sphinx.numbering import number_by_label


def _drop_thebe(app: Any, page: str, template: str, context: Any, doctree: Any) -> None:
    """Jupyter Book loads Thebe, which we do not use, twice. The second copy throws an error."""
    scripts = context.get("script_files", [])
    scripts[:] = [s for s in scripts if "thebe" not in f"{s.filename}{s.attributes}"]


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("listing", Listing)
    app.add_directive("claims", claims_page.ClaimsDirective)
    app.connect("env-get-updated", number_by_label, priority=900)  # after Sphinx has numbered
    app.connect("env-updated", claims_page.gather)
    app.connect("doctree-resolved", claims_page.fill)
    app.connect("build-finished", claims_page.write_json)
    app.connect("html-page-context", _drop_thebe)
    return {"parallel_read_safe": True}
