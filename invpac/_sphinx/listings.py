"""A directive that shows a library function's source, folded, where a chapter uses it."""

import inspect
from pkgutil import resolve_name

from docutils import nodes
from sphinx.util.docutils import SphinxDirective


class Listing(SphinxDirective):
    """`{listing} learners.da` lists `invpac.learners.da`. Several names may be given."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        names = self.arguments[0].split()
        source = "\n\n".join(inspect.getsource(resolve_name(f"invpac.{name}")) for name in names)
        title = "The source of " + " and ".join(name.split(".")[-1] for name in names)
        listing = nodes.literal_block(source, source, language="python")
        box = nodes.admonition("", nodes.title("", title), listing, classes=["dropdown", "seealso"])
        return [box]
