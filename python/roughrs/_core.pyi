from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypedDict, final, type_check_only

from numpy.typing import NDArray

VERSION: str
MAX_ROWS: int
MEASURES: list[str]
SCALES: list[str]

_Progress = Callable[[str, int, int | None], None] | None

def vector_levels() -> list[str]: ...
def tune(level: str, fine_grained: bool) -> None: ...
def read_delimited(
    text: str, delimiter: int, decimal: int, skip: int, as_labels: Sequence[bool], threads: int
) -> tuple[list[tuple[NDArray[Any], list[str]]], NDArray[Any]]: ...

@final
class Columns:
    def __new__(cls, blocks: Sequence[tuple[NDArray[Any], Iterable[Any]]], threads: int) -> Columns: ...
    @staticmethod
    def concat(parts: Sequence[Columns]) -> Columns: ...
    def take(self, positions: Sequence[int]) -> Columns: ...
    def select_rows(self, rows: NDArray[Any], threads: int) -> Columns: ...
    def with_levels(self, levels: Columns) -> Columns: ...
    def summary(self) -> NDArray[Any]: ...
    def codes(self, position: int) -> NDArray[Any]: ...
    def levels(self, position: int) -> NDArray[Any]: ...
    def __len__(self) -> int: ...

@final
class Decision:
    def __new__(cls, columns: Columns, weights: NDArray[Any] | None) -> Decision: ...

@type_check_only
class Outcome(TypedDict):
    attributes: list[int]
    steps: list[tuple[str, int, float, float]]
    value: float
    empty_value: float
    full_value: float
    reached: bool
    squashed: list[tuple[int, int]]

@final
class Problem:
    def __new__(
        cls,
        columns: Columns,
        decision: Decision,
        relation: tuple[NDArray[Any], str, float, bool],
        measure: str,
        threads: int,
    ) -> Problem: ...
    def reduce(
        self,
        tolerance: float,
        max_size: int | None,
        include: list[int],
        start_from_core: bool,
        progress: _Progress,
    ) -> Outcome: ...
    def evaluate(self, subsets: list[list[int]], progress: _Progress) -> list[float]: ...
    def significance(self, subset: list[int], progress: _Progress) -> list[float]: ...
    def core(self, progress: _Progress) -> list[int]: ...
    def is_reduct(self, subset: list[int], tolerance: float, include: list[int], progress: _Progress) -> bool: ...
