"""Names for the methods and classifiers, and seeds for those that have none."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from sklearn.base import clone


def by_name(option: str, given: Any, name_of: Callable[[Any], str]) -> dict[Hashable, Any]:
    """`given` is one thing, a list of them, or a dict by name."""
    named: dict[Hashable, Any] = dict(given) if isinstance(given, Mapping) else {}
    if not isinstance(given, Mapping):
        # Pipelines and ensembles can be iterated too.
        is_one = isinstance(given, str) or hasattr(given, "fit") or not isinstance(given, Iterable)
        for place, thing in enumerate([given] if is_one else given):
            name = " ".join(name_of(thing).split())
            named[f"{name} ({place})" if name in named else name] = thing
    if not named:
        raise ValueError(f"`{option}` is empty; leave it out for the default")
    return named


def seeded(estimator: Any, seed: int) -> Any:
    """A copy, with the seed wherever `random_state` is None."""
    unset = [name for name, value in estimator.get_params().items() if value is None]
    return clone(estimator).set_params(**{name: seed for name in unset if name.split("__")[-1] == "random_state"})
