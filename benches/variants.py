"""The tables that users bring. Each differs in one way from a plainer one, which it is timed against."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benches import tables

WORDS = np.array(["low", "medium", "high", "very high"], dtype=object)


class Data(NamedTuple):
    X: Any
    y: Any
    weights: Any = None


Change = Callable[[Data, np.random.Generator], Data]


def as_frame(cells: Any) -> pd.DataFrame:
    return pd.DataFrame(np.asfortranarray(cells)).add_prefix("a")


def _held_as(convert: Callable[[Any], Any]) -> Change:
    return lambda data, _: data._replace(X=convert(data.X))


def _polars(frame: pd.DataFrame) -> Any:
    import polars

    return polars.from_pandas(frame)


def _arrow(frame: pd.DataFrame) -> Any:
    import pyarrow

    return pyarrow.Table.from_pandas(frame)


def _sparse(cells: Any) -> Any:
    import scipy.sparse

    return scipy.sparse.csr_array(cells)


def _categories(codes: Any) -> pd.DataFrame:
    return as_frame(codes).apply(pd.Categorical.from_codes, categories=WORDS)


def _rare_class(data: Data, random: np.random.Generator) -> Data:
    y = np.minimum(data.y, 1)
    y[random.choice(len(y), 2 + len(y) // 1000, replace=False)] = 2
    return data._replace(y=y)


def _many_values(data: Data, random: np.random.Generator) -> Data:
    """Two columns get up to 3,000 values, but too few to pass for identifiers."""
    rows = len(data.y)
    values = [f"v{value}" for value in range(min(3_000, rows // 12))]
    finer = {name: pd.Categorical.from_codes(random.integers(len(values), size=rows), values) for name in ("a0", "a1")}
    return data._replace(X=data.X.assign(**finer))


def _correlated(data: Data, random: np.random.Generator) -> Data:
    """Every column follows the first: four codes in five equal it, and floats lie near it."""
    X, first = data.X, data.X[:, :1]
    alike = 0.8 * first + 0.2 * X if X.dtype.kind == "f" else np.where(random.random(X.shape) < 0.8, first, X)
    return Data(alike, tables.bands(alike, random))


def _duplicated_columns(data: Data, random: np.random.Generator) -> Data:
    X = data.X.take(np.arange(data.X.shape[1]) // 2, axis=1)
    return Data(X, tables.bands(X, random))


def _duplicate_rows(data: Data, random: np.random.Generator) -> Data:
    drawn = random.integers(len(data.y) // 10, size=len(data.y))
    return Data(data.X[drawn], data.y[drawn])


def _noise(data: Data, random: np.random.Generator) -> Data:
    return data._replace(y=random.permutation(data.y))


def _weights(data: Data, random: np.random.Generator) -> Data:
    return data._replace(weights=random.uniform(0.5, 2, len(data.y)))


def _missing(data: Data, random: np.random.Generator) -> Data:
    holes = random.random(data.X.shape) < 0.05
    return data._replace(X=data.X.mask(holes) if isinstance(data.X, pd.DataFrame) else np.where(holes, np.nan, data.X))


def _mixed(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(**{name: pd.qcut(frame[name], len(WORDS), WORDS) for name in frame.columns[::2]})


def _many_classes(generate: Callable[..., tables.Labelled], rows: int, columns: int, seed: int) -> tables.Labelled:
    """Fewer than 500 in a short table, whose decision would be refused as a measurement."""
    return generate(rows, columns, seed, classes=min(500, rows // 8))


def _wide(generate: Callable[..., tables.Labelled], rows: int, columns: int, seed: int) -> tables.Labelled:
    """As many cells, in a fifth of the rows or in 200."""
    fewer = min(200, rows // 5)
    return generate(fewer, rows * columns // fewer, seed)


_GENERATED: dict[str, Callable[[int, int, int], tables.Labelled]] = {}
_CHANGED: dict[str, Change] = {}
PLAINER: dict[str, str] = {}
"""From each variant to the one that it differs from."""


def _change(name: str, plainer: str, change: Change) -> None:
    PLAINER[name], _CHANGED[name] = plainer, change


for _plain, _generate in {"codes": tables.categorical, "floats": tables.numeric}.items():
    _others = {
        f"{_plain}, 2 classes": partial(_generate, classes=2),
        f"{_plain}, 500 classes": partial(_many_classes, _generate),
        f"{_plain}, wide": partial(_wide, _generate),
    }
    _GENERATED |= {_plain: _generate, **_others}
    PLAINER |= dict.fromkeys(_others, _plain)
    for _how in (_rare_class, _correlated, _duplicated_columns, _duplicate_rows, _noise, _weights, _missing):
        _change(f"{_plain},{_how.__name__.replace('_', ' ')}", _plain, _how)

_change("int64 array", "codes", _held_as(lambda X: X.astype(np.int64)))
_change("Fortran order", "codes", _held_as(np.asfortranarray))
_change("sparse", "codes", _held_as(_sparse))
_change("int64 frame", "codes", _held_as(lambda X: as_frame(X.astype(np.int64))))
_change("categories", "codes", _held_as(_categories))
_change("strings", "codes", _held_as(lambda X: as_frame(WORDS[X])))
_change("string objects", "codes", _held_as(lambda X: as_frame(WORDS[X]).astype(object)))
_change("string classes", "codes", lambda data, _: data._replace(y=pd.Series(WORDS[data.y])))
_change("polars int64", "int64 frame", _held_as(_polars))
_change("polars strings", "strings", _held_as(_polars))
_change("Arrow strings", "strings", _held_as(_arrow))
_change("categories, many values", "categories", _many_values)
_change("float frame", "floats", _held_as(as_frame))
_change("float32", "floats", _held_as(lambda X: X.astype(np.float32)))
_change("floats, 20 values", "floats", _held_as(lambda X: np.round(X * 19) / 19))
_change("floats, long tails", "floats", _held_as(lambda X: np.exp(20 * X)))
_change("whole numbers to 5,000", "floats", _held_as(lambda X: (X * 5_000).astype(np.int64)))
_change("mixed", "float frame", _held_as(_mixed))
_change("mixed, missing, weights", "mixed", lambda data, random: _weights(_missing(data, random), random))


def make(name: str, rows: int, columns: int, seed: int) -> Data:
    if name in _GENERATED:
        return Data(*_GENERATED[name](rows, columns, seed))
    # Another stream than the generator's, or the change would depend on the cells.
    return _CHANGED[name](make(PLAINER[name], rows, columns, seed), np.random.default_rng([seed, 1]))


def buffers(cells: Any) -> list[Any]:
    """What holds the cells: arrays of numbers or of category codes, and Series of strings."""
    if isinstance(cells, np.ndarray):
        return [cells]
    if hasattr(cells, "indices"):
        return [cells.data, cells.indices]
    frame = cells if isinstance(cells, pd.DataFrame | pd.Series) else cells.to_pandas()
    columns = [column.cat.codes if column.dtype == "category" else column for _, column in pd.DataFrame(frame).items()]
    return [column.to_numpy() if column.dtype.kind in "biuf" else column for column in columns]


def read_once(held: list[Any]) -> None:
    """The least that any library must do: one pass over numbers, and `pandas.factorize` for strings."""
    for buffer in held:
        if buffer.dtype.kind in "biuf":
            buffer.ravel("K").view(np.uint8).max(initial=0)
        else:
            pd.factorize(buffer.ravel() if isinstance(buffer, np.ndarray) else buffer)
