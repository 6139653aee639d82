"""The site: ``uv run --group docs sphinx-build -W -c docs . build/site`` in the project's root.

Pages are read from the root, so a relative link means the same on the site as in the repository.
"""

from docutils import nodes
from latex2mathml.converter import convert
from pygments.lexers.special import TextLexer

import ninand_sym

project = "ninand-sym"
copyright = "The ninand-sym maintainers"
release = ninand_sym.__version__
extensions = [
    "myst_nb",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx_external_toc",
    "sphinxcontrib.typer",
]
include_patterns = ["README.md", "CHANGELOG.md", "docs/**", "notebooks/*", "proofs/*", "tables/*"]
external_toc_path = "docs/toc.yml"
highlight_language = "none"
smartquotes = False  # or an option's two hyphens become a dash

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the tests check the stored outputs
nb_render_markdown_format = "myst"  # which has mathematics

default_role = "py:obj"
add_module_names = False
toc_object_entries_show_parents = "hide"
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the docstrings give the types in words
numpydoc_class_members_toctree = False
numpydoc_show_class_members = False

html_theme = "furo"
html_title = project
html_static_path = ["static"]
html_css_files = ["site.css"]
html_math_renderer = "mathml"


def write_mathml(translator, node):
    """Browsers set MathML themselves, so formulas show with no script and no network."""
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    translator.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def skip_fields(app, what, name, member, skip, options):
    """A named tuple's fields are already among its Attributes."""
    return str(member.__doc__).startswith("Alias for field") or None


def hide_constructor(app, what, name, member, options, signature, returns):
    """A class that documents no Parameters is a result, which users never build."""
    if what == "class" and signature and "Parameters" not in member.__doc__:
        return "", None
    return None


def setup(app):
    app.connect("autodoc-process-signature", hide_constructor, priority=0)
    app.connect("autodoc-skip-member", skip_fields)
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
    app.add_lexer("csv", TextLexer)
