"""The options that say how granules make approximations."""

import argparse
from collections.abc import Hashable
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from roughrs._models import Losses, MaxDecision, Model, Probabilistic
from roughrs._table import Table
from roughrs._words import quoted

_SETTINGS = {
    "classical": (),
    "probabilistic": ("alpha", "beta"),
    "max-decision": (),
    "losses": ("losses", "true_accept", "true_reject", "positive"),
}
"""Each model's flags, of which the first is required."""
_LOSSES = "FALSE_ACCEPT,FALSE_REJECT[,DEFER[,DEFER]]"


def add_to(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model", "By default a row is certain only if all rows like it share its class.")
    group.add_argument("--model", type=str.lower, choices=_SETTINGS, help="by default, the one that the flags imply")
    group.add_argument("--alpha", type=float, metavar="P", help="probabilistic: accept from this probability up")
    group.add_argument("--beta", type=float, metavar="P", help="reject from this one down (default: 1 - alpha)")
    group.add_argument(
        "--losses", metavar=_LOSSES, help="what mistakes cost; two DEFERs are for a row in the class, and one not in it"
    )
    group.add_argument("--true-accept", type=float, metavar="L", help="the loss of accepting rightly (default: 0)")
    group.add_argument("--true-reject", type=float, metavar="L", help="the loss of rejecting rightly (default: 0)")
    group.add_argument("--positive", metavar="CLASS", help="the class that the losses are about (default: each)")


def model(options: argparse.Namespace, table: Table) -> Model | None:
    owners = {flag: name for name, flags in _SETTINGS.items() for flag in flags if getattr(options, flag) is not None}
    if options.model is None and not owners:
        return None
    name = options.model or next(iter(owners.values()))
    cause = f"`model` {name}" if options.model else f"`{next(iter(owners))}`"
    for flag, owner in owners.items():
        if owner != name:
            raise ValueError(f"`{flag}` is for `model` {owner}, and does not go with {cause}; leave one of them out")
    if _SETTINGS[name] and _SETTINGS[name][0] not in owners:
        raise ValueError(f"{cause} needs `{_SETTINGS[name][0]}` too")
    if name == "probabilistic":
        return Probabilistic(options.alpha, options.beta)
    if name == "losses":
        return _losses(options, table)
    return MaxDecision() if name == "max-decision" else None


def _losses(options: argparse.Namespace, table: Table) -> Losses:
    numbers = []
    with suppress(ValueError):
        numbers = [float(part) for part in options.losses.split(",")]
    if not 2 <= len(numbers) <= 4:
        raise ValueError(f"`losses` must be {_LOSSES}, such as 4,4,1, not {quoted(options.losses)}")
    false_accept, false_reject, *defer = numbers
    return Losses(
        false_accept,
        false_reject,
        (defer[0], defer[1]) if len(defer) == 2 else next(iter(defer), None),
        true_accept=options.true_accept or 0,
        true_reject=options.true_reject or 0,
        positive=None if options.positive is None else _class_named(options.positive, table),
    )


def _class_named(text: str, table: Table) -> Hashable:
    """Text that spells no class is passed on, for the library to refuse."""
    return next((label for label in table.classes if _spells(text, label)), text)


def _spells(text: str, label: Hashable) -> bool:
    if isinstance(label, tuple):
        parts = text.split(",")
        return text == ",".join(map(str, label)) or (len(parts) == len(label) and all(map(_spells, parts, label)))
    if isinstance(label, str):
        return text == label
    # Not float, which would merge whole numbers past 2^53.
    with suppress(InvalidOperation):
        return Decimal(text) == Decimal(str(label))
    return text.lower() == str(label).lower()
