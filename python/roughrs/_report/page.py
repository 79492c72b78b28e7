"""From findings to HTML."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from roughrs import _core
from roughrs._models import Losses
from roughrs._report import pictures
from roughrs._report.findings import FOLDS, FUZZY_CUT, Findings, Skipped
from roughrs._rules import Condition
from roughrs._words import counted
from roughrs.plot._text import column_label, label

_LONGEST_NAME = 120
_HIGHER_IS_BETTER = ("dependency", "coverage", "balanced_coverage")


def render(findings: Findings, file_name: str, command: str, reword: Callable[[str], str]) -> str:
    """`reword` puts a message of the library in the terms of the command."""
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {
        "column": _column,
        "value": _value,
        "condition": _condition,
        "counted": counted,
        "number": lambda number: f"{round(number, 1):,.12g}",
        "percent": _percent,
        "reword": reword,
    }
    template = environment.from_string(files(__package__).joinpath("page.html.jinja").read_text("utf-8"))
    parts: dict[str, Any] = {}
    skipped = {}
    for name in ("core", "reducts", "regions", "conflicts", "rules", "trial"):
        try:
            parts[name] = getattr(findings, name)()
        except (Skipped, ValueError) as why:
            # A sample or a fold may be refused where the whole table was not, as when it lacks a rare class.
            parts[name], skipped[name] = None, reword(str(why))
    result = findings.result
    page = template.render(
        **parts,
        skipped=skipped,
        findings=findings,
        table=findings.table,
        result=result,
        relation=type(result.relation).__name__,
        has_losses=isinstance(result.model, Losses),
        higher_is_better=result.measure in _HIGHER_IS_BETTER,
        pictures=pictures,
        file_name=file_name,
        command=command,
        version=_core.VERSION,
        folds=FOLDS,
        fuzzy_cut=FUZZY_CUT,
    )
    # A file's name need not be valid Unicode.
    return page.lstrip().encode(errors="backslashreplace").decode()


def _column(name: Hashable, most: int = _LONGEST_NAME) -> str:
    return " and ".join(map(_column, name)) if isinstance(name, tuple) else column_label(name, most)


def _value(value: Any) -> str:
    if isinstance(value, tuple):
        return " / ".join(map(_value, value))
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, "auto"))
    if isinstance(value, float):
        return f"{value:.15g}"
    return "(empty)" if value is None else label(value, _LONGEST_NAME)


def _condition(condition: Condition) -> str:
    """What follows the column's name."""
    if condition.operator == "between":
        return f"is above {_value(condition.value[0])} and at most {_value(condition.value[1])}"
    if condition.operator in ("missing", "present"):
        return "is empty" if condition.operator == "missing" else "is not empty"
    return {"=": "is", "<=": "is at most", ">": "is above"}[condition.operator] + f" {_value(condition.value)}"


def _percent(share: float) -> str:
    """Never all or none unless that is so."""
    if 0 < share < 0.001 or 0.999 < share < 1 - _core.ROUNDING:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"
