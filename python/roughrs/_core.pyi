from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypedDict, final, type_check_only

from numpy.typing import NDArray

from roughrs._ensembles.plan import Plan
from roughrs._models import ModelForCore
from roughrs._relations import RelationForCore

VERSION: str
MAX_ROWS: int
MEASURES: list[str]
MEASURES_BY_MODEL: list[str]
SCALES: list[str]
SIMILARITIES: list[str]
COMBINATIONS: list[str]
TNORMS: list[str]
IMPLICATORS: list[str]
ROUNDING: float

_Progress = Callable[[str, int, int | None], None] | None

def vector_levels() -> list[str]: ...
def tune(level: str, fine_grained: bool) -> None: ...
def group_rows(columns: Columns, rows: int) -> tuple[NDArray[Any], NDArray[Any]]: ...
def entropy(distribution: NDArray[Any], n_elements: int) -> float: ...
def gini_impurity(distribution: NDArray[Any], n_elements: int) -> float: ...
def conflicts_count(distribution: NDArray[Any], n_elements: int) -> float: ...
def groups_purity(distribution: NDArray[Any]) -> NDArray[Any]: ...
def groups_mixture(distribution: NDArray[Any]) -> NDArray[Any]: ...
def list_subsets(
    problem: Problem,
    names: list[Any],
    wanted: str,
    include: list[int],
    bounds: tuple[int, int, int],
    progress: _Progress,
    /,
) -> Listed: ...
def reduce_lot(
    like: Problem,
    columns: Columns,
    classes: Columns,
    tables: list[tuple[int, int]],
    in_play: list[int],
    search: tuple[float, int | None, list[int], bool],
    progress: _Progress,
) -> list[Outcome | None]: ...

_Labelled = tuple[NDArray[Any], NDArray[Any], bool]

def label_texts(chunks: Sequence[tuple[NDArray[Any], NDArray[Any], NDArray[Any] | None, int]]) -> _Labelled: ...
def label_characters(cells: NDArray[Any]) -> _Labelled | None: ...
def label_objects(cells: NDArray[Any], absent: object) -> _Labelled | None: ...
def read_delimited(
    text: bytes,
    dialect: tuple[int, int | None, bool, Sequence[str] | None, bool],
    decimal: int,
    skip: int,
    as_labels: Sequence[bool],
    threads: int,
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

@final
class Scene:
    def __new__(
        cls, columns: Columns, decision: Decision, relation: RelationForCore, model: ModelForCore, threads: int
    ) -> Scene: ...
    def of_class(self, code: int, progress: _Progress, /) -> list[NDArray[Any]]: ...
    def of_decision(self, progress: _Progress) -> list[NDArray[Any]]: ...
    def of_fuzzy_set(self, memberships: NDArray[Any], progress: _Progress) -> list[NDArray[Any]]: ...
    def counts(self, by_class: bool, in_shares: bool, progress: _Progress) -> NDArray[Any]: ...
    def leaders(self) -> NDArray[Any]: ...
    def matrix(self, progress: _Progress) -> NDArray[Any]: ...
    def pairs(
        self, subjects: NDArray[Any], least: float, limit: int
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]] | None: ...

@final
class Nearest:
    @staticmethod
    def of_table(scene: Scene, by_class: bool) -> Nearest: ...
    @staticmethod
    def of_points(cells: NDArray[Any], classes: NDArray[Any], metric: tuple[float, float, float] | str) -> Nearest: ...
    def counts(self, queries: Columns | NDArray[Any], threads: int, progress: _Progress) -> NDArray[Any]: ...
    def ties(self, queries: Columns | NDArray[Any], threads: int, progress: _Progress) -> NDArray[Any]: ...
    def owa(
        self,
        queries: Columns | NDArray[Any],
        weightings: Sequence[tuple[NDArray[Any], NDArray[Any]]],
        threads: int,
        progress: _Progress,
    ) -> NDArray[Any]: ...
    def neighbors(
        self, queries: Columns | NDArray[Any], count: int, progress: _Progress
    ) -> tuple[NDArray[Any], NDArray[Any]]: ...

def hits_by_prefix(
    cells: NDArray[Any],
    classes: NDArray[Any],
    order: NDArray[Any],
    metric: tuple[float, float, float] | str,
    progress: _Progress,
) -> NDArray[Any]: ...
def select_by_owa(
    columns: Columns, decision: Decision, tnorm: str, weights: NDArray[Any], max_size: int, progress: _Progress
) -> list[int]: ...

@final
class Watch:
    @staticmethod
    def over(
        problem: Problem, reduct: list[int], tolerance: float, include: list[int], progress: _Progress
    ) -> Watch | None: ...
    def update(self, removed: NDArray[Any], codes: NDArray[Any], weights: NDArray[Any] | None) -> Outcome | None: ...

@type_check_only
class Listed(TypedDict):
    ending: str
    subsets: list[tuple[Any, ...]]
    squashed: list[tuple[int, int]]

@type_check_only
class Outcome(TypedDict):
    attributes: list[int]
    steps: list[tuple[str, int, float, float]]
    value: float
    empty_value: float
    full_value: float
    empty_is_better: bool
    reached: bool
    squashed: list[tuple[int, int]]

def masses(weights: NDArray[Any], heaviest: float, total_over_heaviest: float) -> NDArray[Any]: ...
def distinct_rows(columns: Columns, masses: NDArray[Any] | None, threads: int) -> tuple[NDArray[Any], NDArray[Any]]: ...

@final
class Spread:
    def __new__(cls, class_masses: NDArray[Any], measure: str, model: ModelForCore) -> Spread: ...
    def sums(
        self,
        columns: Columns,
        classes: NDArray[Any],
        masses: NDArray[Any] | None,
        candidates: int,
        threads: int,
    ) -> NDArray[Any]: ...
    def reduce(
        self,
        attributes: int,
        sample_size: float,
        sums: Callable[[list[int], list[int]], NDArray[Any]],
        options: tuple[float, int | None, list[int], bool],
        progress: _Progress,
    ) -> Outcome: ...

_Run = tuple[Outcome, bool, bytes | None, list[float]]

def sample_reducts(problem: Problem, plan: Plan, first: int, count: int, progress: _Progress) -> list[_Run]: ...
def with_probes(scene: Scene, seed: int) -> Scene: ...
def narrowed(scene: Scene, attributes: list[int]) -> Scene: ...

@final
class Problem:
    def __new__(cls, scene: Scene, measure: str | Callable[[list[int]], float]) -> Problem: ...
    def reduce(
        self,
        tolerance: float,
        max_size: int | None,
        include: list[int],
        start_from_core: bool,
        progress: _Progress,
        sample: int | None = None,
    ) -> Outcome: ...
    def repair(self, earlier: list[int], tolerance: float, include: list[int], progress: _Progress) -> Outcome: ...
    def evaluate(self, subsets: list[list[int]], progress: _Progress) -> list[float]: ...
    def significance(self, subset: list[int], progress: _Progress) -> list[float]: ...
    def core(self, progress: _Progress) -> list[int]: ...
    def is_reduct(self, subset: list[int], tolerance: float, include: list[int], progress: _Progress) -> bool: ...

def find_cuts(
    columns: Columns, decision: Decision, method: str, bins: int, threads: int, progress: _Progress
) -> list[NDArray[Any]]: ...

@final
class CodedRows:
    def __new__(
        cls, columns: Columns, new_codes: Sequence[NDArray[Any] | None], rows: int, threads: int
    ) -> CodedRows: ...
    def induce(
        self,
        ordered: NDArray[Any],
        decision: Decision,
        concepts: Iterable[tuple[NDArray[Any], tuple[float, float, int] | None]],
        by_gain: bool,
        most: int,
        progress: _Progress,
    ) -> list[NDArray[Any]] | None: ...
    def count(self, rules: NDArray[Any], decision: Decision) -> NDArray[Any]: ...
    def firings(self, rules: NDArray[Any], most: int) -> NDArray[Any] | None: ...
    def pool(self, rules: NDArray[Any], amounts: NDArray[Any]) -> NDArray[Any]: ...
    def vote(
        self, rules: NDArray[Any], figures: Sequence[NDArray[Any]], keeps_all: bool, progress: _Progress
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any]]: ...
