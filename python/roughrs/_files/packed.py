"""Unpacking, with a limit, since a small file may hold more than any memory."""

import gzip
import io
import zipfile
import zlib

from roughrs._table.limits import MAX_UNPACKED_BYTES, TooLarge

_PIECE_BYTES = 1 << 24


def gunzip(content: bytes) -> bytes:
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(content)) as file:
        while unpacked.write(file.read(_PIECE_BYTES)):
            _refuse_past_limit(unpacked.tell())
    return unpacked.getvalue()


def inflate(content: memoryview) -> bytes:
    unpacked = zlib.decompressobj().decompress(content, MAX_UNPACKED_BYTES + 1)
    _refuse_past_limit(len(unpacked))
    return unpacked


def check_zip(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _refuse_past_limit(sum(member.file_size for member in archive.infolist()))


def _refuse_past_limit(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TooLarge(
            f"the file unpacks to over {MAX_UNPACKED_BYTES:,} bytes, the limit; unpack it, or save it as plain CSV"
        )
