"""The saved form of a rule set. Every version that was ever written must stay readable."""

from __future__ import annotations

import json
import math
import os
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from roughrs._files.writing import replacing
from roughrs._models import Losses, MaxDecision, Probabilistic
from roughrs._rules.rule import KINDS, Condition
from roughrs._rules.schema import HOLDINGS, Column, Schema
from roughrs._rules.values import from_plain, to_plain
from roughrs._table.cells import Array

if TYPE_CHECKING:
    from roughrs._rules.rule_set import RuleSet

FORMAT, VERSION = "roughrs-rules", 1
_MODELS: dict[str, Any] = {"Probabilistic": Probabilistic, "Losses": Losses, "MaxDecision": MaxDecision}
_CUT_TYPES: dict[str, Any] = {"numbers": int | float, "dates": np.datetime64, "durations": np.timedelta64}


def to_json(rules: RuleSet) -> str:
    schema, model = rules._schema, rules.model
    settings = {} if model is None else {field.name: to_plain(getattr(model, field.name)) for field in fields(model)}
    document = {
        "format": FORMAT,
        "version": VERSION,
        "decision": to_plain(rules.decision),
        "classes": [to_plain(label) for label in rules.classes],
        "class_counts": rules._sizes.tolist(),
        "unmatched_counts": rules._unmatched.tolist(),
        "model": None if model is None else {"name": type(model).__name__, "settings": settings},
        "table": {
            "is_named": schema.is_named,
            "width": schema.width,
            "decision_positions": schema.decision_positions,
            "missing_values": schema.missing_values,
        },
        "notes": rules.notes,
    }
    lists = {
        "columns": [column._asdict() | {"name": to_plain(column.name)} for column in schema.columns],
        "rules": [
            {
                "if": [list(map(to_plain, condition)) for condition in rule.conditions],
                "class": to_plain(rule.label),
                "kind": rule.kind,
                "counts": counts,
            }
            for rule, counts in zip(rules, rules._counts.tolist(), strict=True)
        ],
    }
    # A line for each column and rule, so that people can read and compare files.
    entries = [f'  "{key}": {json.dumps(value)}' for key, value in document.items()]
    for key, items in lists.items():
        entries.append(f'  "{key}": [' + ",".join(f"\n    {json.dumps(item)}" for item in items) + "\n  ]")
    return "{\n" + ",\n".join(entries) + "\n}\n"


def from_json(make: type[RuleSet], text: str | bytes, called: str) -> RuleSet:
    try:
        document = json.loads(text)
        _require(isinstance(document, dict) and document.get("format") == FORMAT, f'its format is not "{FORMAT}"')
        version = document["version"]
        _require(type(version) is int and version >= 1, "its version is no whole number")
        if version <= VERSION:
            return _read(make, document)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f"{error} is lacking or unknown" if isinstance(error, KeyError) else error
        raise ValueError(f"{called} is damaged, or holds no saved rules: {cause}. Save the rules again") from error
    raise ValueError(
        f"{called} has rules in format version {version}, newer than the {VERSION} that this roughrs reads; upgrade it"
    )


def _read(make: type[RuleSet], document: dict[str, Any]) -> RuleSet:
    classes, table, model = tuple(map(from_plain, document["classes"])), document["table"], document["model"]
    _require(0 < len(set(classes)) == len(classes), "its classes are none, or repeat")
    if model is not None:
        model = _MODELS[model["name"]](**{name: from_plain(value) for name, value in model["settings"].items()})
    columns = tuple(
        Column(
            from_plain(item["name"]),
            item["position"],
            item["holds"],
            bool(item.get("merges_variants")),
            bool(item.get("decimal_comma")),
        )
        for item in document["columns"]
    )
    holds = {column.name: column.holds for column in columns}
    _require(len(holds) == len(columns) and set(holds.values()) <= set(HOLDINGS), "a column repeats, or is of no kind")
    schema = Schema(
        columns, table["is_named"], table["width"], tuple(table["decision_positions"]), tuple(table["missing_values"])
    )
    positions = [*(column.position for column in columns), *schema.decision_positions]
    _require(all(type(i) is int and 0 <= i < schema.width for i in positions), "a column lies outside its table")
    _require(type(schema.width) is int and len(set(positions)) == len(positions), "two columns share a position")

    heads = [
        (tuple(Condition(*map(from_plain, parts)) for parts in rule["if"]), from_plain(rule["class"]), rule["kind"])
        for rule in document["rules"]
    ]
    kinds = KINDS[2:] if isinstance(model, Probabilistic | Losses) else KINDS[:2]
    _require(all(kind in kinds for _, _, kind in heads), "a rule is of the wrong kind")
    _check({condition for conditions, _, _ in heads for condition in conditions}, holds)
    lines = [document["class_counts"], document["unmatched_counts"], *(rule["counts"] for rule in document["rules"])]
    counts: Array = np.array(lines, dtype=np.float64).reshape(len(lines), len(classes))
    are_sound = np.isfinite(counts).all() and (counts >= 0).all() and (counts <= counts[0]).all()
    _require(are_sound and counts[0].any() and counts[2:].any(axis=1).all(), "its counts are impossible")
    decision, notes = from_plain(document["decision"]), list(map(str, document["notes"]))
    return make(heads, counts[2:], counts[0], counts[1], classes, decision, model, schema, notes)


def _check(conditions: set[Condition], holds: dict[Any, str]) -> None:
    with_cuts = {condition.attribute for condition in conditions if condition._cuts}
    for condition in conditions:
        cuts, cut_type = condition._cuts, _CUT_TYPES.get(holds[condition.attribute], ())
        if cuts:
            is_sound = all(isinstance(cut, cut_type) and _is_finite(cut) for cut in cuts)
            is_sound = is_sound and (condition.operator != "between" or (len(cuts) == 2 and cuts[0] < cuts[1]))
        else:
            is_equality = condition.operator == "=" and condition.attribute not in with_cuts
            is_sound = is_equality or condition.operator in ("missing", "present")
        _require(is_sound, f"the condition {tuple(condition)} has no meaning")


def _is_finite(cut: Any) -> bool:
    return math.isfinite(cut) if isinstance(cut, int | float) else not np.isnat(cut)


def _require(is_so: Any, otherwise: str) -> None:
    if not is_so:
        raise ValueError(otherwise)


def write_atomically(path: str | os.PathLike[str], text: str) -> None:
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():
        # A pipe or a device cannot be replaced.
        target.write_text(text, encoding="utf-8")
        return
    with replacing(target.resolve()) as file:
        file.write(text.encode())
