"""Settings for Sphinx. The pages are Markdown, so that they also read well in the repository."""

import roughrs

project = "roughrs"
release = roughrs.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3

default_role = "literal"
autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "exclude-members": "set_fit_request, set_score_request",  # scikit-learn adds these.
}
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented"
autodoc_preserve_defaults = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_show_copyright = False
smartquotes = False  # Quotes in docstrings are Python's.


def without_private_constructor(app, what, name, obj, options, signature, returns):
    """Users get these from functions, and never make one."""
    if obj is roughrs.Reduct or obj is roughrs.Bireduct or obj is roughrs.RuleSet:
        return "", None
    return None


def setup(app):
    app.connect("autodoc-process-signature", without_private_constructor)
