"""MATLAB files, which hold named arrays and no word on which of them make the table."""

import io
import warnings
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from roughrs._extras import require
from roughrs._files import matlab_check
from roughrs._files.source import FileSource, ReadOptions, damaged
from roughrs._table.cells import Array, Labels, objects, of_numpy
from roughrs._table.limits import MAX_SPARSE_CELLS, TooLarge, check_shape
from roughrs._words import listed, quoted

_FEATURE = "Reading MATLAB files"


class MatlabSource(FileSource):
    is_typed = True

    def __init__(self, content: bytes, options: ReadOptions, notes: list[str]) -> None:
        with damaged("a MATLAB file"), warnings.catch_warnings(action="ignore"):
            arrays = dict(_load_hdf5(content) if content.startswith(b"MATLAB 7.3") else _load(content))
        if not arrays:
            raise ValueError(
                "the file holds no matrix of numbers or text. Save a MATLAB table or other object with writetable"
            )
        chosen = _choose(arrays) if options.variables is None else _named(arrays, options.variables)
        decision = _as_classes(arrays[chosen[-1]]) if len(chosen) > 1 else None
        rows = _rows(arrays[chosen[0]]) if decision is None else len(decision)
        self._arrays: list[Array] = []
        names: list[Hashable] = []
        for name in chosen if decision is None else chosen[:-1]:
            if rows not in arrays[name].shape:
                raise ValueError(f"{quoted(name)} does not have {rows:,} rows; {_choices(arrays)}")
            if len(arrays[name]) != rows:
                notes.append(f"Took the columns of {quoted(name)} for rows, since they are as many as the labels.")
            matrix = arrays[name] if len(arrays[name]) == rows else arrays[name].T
            places = range(len(names), len(names) + matrix.shape[1])
            names += [name] if len(places) == 1 else map(options.name_of_position, places)
            self._arrays += list(matrix.T)
        if decision is not None:
            self._arrays.append(decision)
            names.append(chosen[-1])
            self.decisions = [chosen[-1]]
        if options.variables is None and (others := [name for name in arrays if name not in chosen]):
            notes.append(f"Read {listed(chosen)} and left out {listed(others)}. If that is wrong, give `variables`.")
        self._arrays = list(map(_whole_as_integers, self._arrays))
        super().__init__(names, list(map(of_numpy, self._arrays)), np.arange(1, rows + 1), notes)

    def as_saved(self, positions: Sequence[int]) -> list[Labels]:
        return [Labels(np.arange(self.rows), self._arrays[i].astype(object)) for i in positions]


def _load(content: bytes) -> Iterator[tuple[str, Array]]:
    matlab_check.check(content)
    for name, value in require("scipy.io", "matlab", _FEATURE).loadmat(io.BytesIO(content)).items():
        if not name.startswith("__"):
            yield from _matrices(name, value)


def _matrices(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    """The variable as a matrix, or each field of a struct."""
    if hasattr(value, "toarray"):
        value = _dense(value)
    if type(value) is not np.ndarray or not value.size:
        return
    if value.dtype.names:
        for field in value.dtype.names if value.size == 1 else ():
            yield from _matrices(f"{name}.{field}", value[field].item())
    elif value.dtype.kind == "U" and value.ndim == 1:
        yield name, value.astype(object)[:, None]
    elif value.ndim == 2 and value.dtype.kind in "iufb":
        yield name, value
    elif value.ndim == 2 and all(_is_one_value(cell) for cell in value.flat):
        yield name, objects([cell.item() if cell.size else None for cell in value.flat]).reshape(value.shape)


def _is_one_value(cell: Any) -> bool:
    return type(cell) is np.ndarray and cell.size <= 1 and cell.dtype.kind in "iufbU"


def _dense(matrix: Any) -> Any:
    matrix.tocsc().check_format()
    # That check passes over a matrix that claims to be empty.
    if (np.diff(matrix.tocsc().indptr) < 0).any():
        raise ValueError("the columns of a sparse matrix are out of order")
    if matrix.shape[0] * matrix.shape[1] > MAX_SPARSE_CELLS // 8:
        raise TooLarge(
            f"with its zeros, a sparse matrix in the file has over {MAX_SPARSE_CELLS // 8:,} cells, the limit; "
            "load it with SciPy, and pass it to Table"
        )
    return matrix.toarray()


def _load_hdf5(content: bytes) -> Iterator[tuple[str, Array]]:
    h5py = require("h5py", "matlab", _FEATURE)

    def value(item: Any) -> Any:
        """As SciPy gives it from older files. HDF5 has the axes the other way round."""
        kind = item.attrs.get("MATLAB_class", b"")
        if item.external or item.is_virtual or "MATLAB_empty" in item.attrs or "MATLAB_object_decode" in item.attrs:
            return np.empty(0)
        check_shape(max(item.shape, default=1), item.size // max([1, *item.shape]))
        array = item[()].T
        if kind == b"char":
            return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in array])
        return objects([value(file[ref]) for ref in array.flat]).reshape(array.shape) if kind == b"cell" else array

    def visit(path: str, item: Any) -> None:
        if path.startswith("#") or "MATLAB_sparse" in item.parent.attrs:
            return
        if "MATLAB_sparse" in item.attrs:
            shape = (int(item.attrs["MATLAB_sparse"]), len(item["jc"]) - 1)
            parts = tuple(item[part][()] for part in ("data", "ir", "jc"))
            found[path] = require("scipy.sparse", "matlab", _FEATURE).csc_array(parts, shape)
        elif isinstance(item, h5py.Dataset):
            found[path] = value(item)

    found: dict[str, Any] = {}
    with h5py.File(io.BytesIO(content)) as file:
        file.visititems(visit)
    for path, array in found.items():
        yield from _matrices(path.replace("/", "."), array)


def _choose(arrays: dict[str, Array]) -> list[str]:
    """The largest matrix, and the one variable that can be its labels if there is one."""
    largest = max(arrays, key=lambda name: arrays[name].size)
    shape = arrays[largest].shape
    others = {name: _as_classes(array) for name, array in arrays.items() if name != largest and array.size > 1}
    labels = [name for name, classes in others.items() if classes is not None and len(classes) == shape[0]]
    # A vector as long as a row labels samples in columns, unless it names the attributes.
    across = {name: classes for name, classes in others.items() if classes is not None and len(classes) == shape[1]}
    labels = labels or [name for name, classes in across.items() if 2 * len(set(classes.tolist())) <= len(classes)]
    rivals = [name for name in others if name not in labels and min(arrays[name].shape) > 1]
    if min(shape) == 1 or len(labels) > 1 or any(set(arrays[name].shape) & set(shape) for name in rivals):
        raise ValueError(f"it is not clear which of the file's variables make the table; {_choices(arrays)}")
    if not labels and any(classes is not None and len(classes) > shape[1] for classes in others.values()):
        raise ValueError(f"no variable has a label for each row of {quoted(largest)}; {_choices(arrays)}")
    return [largest, *labels]


def _named(arrays: dict[str, Array], variables: str | Sequence[str]) -> list[str]:
    names = [variables] if isinstance(variables, str) else [str(name).strip() for name in variables]
    if not names or not set(names) <= set(arrays):
        raise ValueError(f"`variables` cannot be {quoted(variables)}; {_choices(arrays)}")
    return names


def _choices(arrays: dict[str, Array]) -> str:
    shapes = ", ".join(f"{name} ({len(array)} x {array.shape[1]})" for name, array in list(arrays.items())[:20])
    return f"name the attributes and then the decision in `variables`. The file has {shapes}"


def _rows(array: Array) -> int:
    return len(array) if len(array) > 1 else array.size


def _as_classes(array: Array) -> Array | None:
    """A vector, or the position of the 1 in each row or column of an indicator matrix, counted from 1."""
    if min(array.shape) == 1:
        return array.ravel()
    if array.dtype != object and np.isin(array, (0, 1)).all():
        for axis in (1, 0):
            if (array.sum(axis) == 1).all():
                return np.asarray(array.argmax(axis) + 1)
    return None


def _whole_as_integers(column: Array) -> Array:
    """MATLAB keeps nearly all numbers as floats, classes too."""
    is_whole = column.dtype.kind == "f" and (np.abs(column) < 2**53).all() and (column == np.rint(column)).all()
    return column.astype(np.int64) if is_whole else column
