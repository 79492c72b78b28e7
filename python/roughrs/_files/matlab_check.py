"""A check of how a MATLAB 5 file is built, since SciPy's reader trusts it and crashes where it is damaged."""

import struct
from collections.abc import Iterator

from roughrs._files.packed import inflate

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_NUMBERS_OR_TEXT = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_IS_COMPLEX = 0x800
_PARTS_OF_CLASS = {4: 4, 5: 6, **dict.fromkeys(range(6, 16), 4)}
"""Of text, sparse and dense arrays: the flags, shape and name, and then the data. Other classes hold matrices."""


def check(content: bytes) -> None:
    order = "<" if content[126:_HEADER_BYTES] == b"IM" else ">"
    for kind, data in _elements(memoryview(content)[_HEADER_BYTES:], order):
        for _, matrix in _elements(memoryview(inflate(data)), order) if kind == _COMPRESSED else [(kind, data)]:
            _check_matrix(matrix, order)


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    while len(data) >= 8:
        kind, size = struct.unpack_from(f"{order}II", data)
        # Up to four bytes may share the tag, whose first word then holds both numbers.
        kind, size, start = (kind & 0xFFFF, kind >> 16, 4) if kind >> 16 else (kind, size, 8)
        if start + size > (len(data) if start == 8 else 8):
            raise ValueError("a part is longer than what holds it")
        yield kind, data[start : start + size]
        data = data[start + size + (0 if kind == _COMPRESSED else -(start + size) % 8) :]


def _check_matrix(data: memoryview, order: str) -> None:
    if not (parts := list(_elements(data, order))):
        return
    flags, _ = struct.unpack(f"{order}II", parts[0][1])
    if (expected := _PARTS_OF_CLASS.get(flags & 0xFF)) is None:
        for matrix in (part for kind, part in parts if kind == _MATRIX):
            _check_matrix(matrix, order)
    elif len(parts) != expected + bool(flags & _IS_COMPLEX) or any(kind not in _NUMBERS_OR_TEXT for kind, _ in parts):
        raise ValueError("an array does not hold what it declares")
    elif len(parts[1][1]) < 8:
        raise ValueError("an array has no shape")
