"""A reduct whose steps are worked out when they are first read."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

from roughrs._result import Reduct, Step


class HeldReduct(Reduct):
    """Each step's value takes a pass over the whole table, which an update is meant to spare."""

    @staticmethod
    def like(reduct: Reduct, rows: int, steps: Callable[[], tuple[Step, ...]]) -> Reduct:
        return HeldReduct(**{**vars(reduct), "rows": rows, "steps": steps})

    @property
    def steps(self) -> tuple[Step, ...]:
        if callable(steps := vars(self)["steps"]):
            steps = vars(self)["steps"] = steps()
        return tuple(steps)

    @steps.setter
    def steps(self, steps: Any) -> None:
        vars(self)["steps"] = steps

    def _plain(self) -> Reduct:
        return Reduct(*self.__reduce__()[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return Reduct, tuple(getattr(self, field.name) for field in fields(self))

    def __eq__(self, other: object) -> bool:
        return self._plain() == other

    def __hash__(self) -> int:
        return hash(self._plain())
