"""Files that would crash a library or fill the memory."""

import gzip
import io
import warnings

import numpy as np
import pandas as pd
import pytest
import roughrs as rr
import scipy.io
import scipy.sparse
from roughrs._files import packed

X = np.arange(12.0).reshape(6, 2) % 3
VARIABLES = {
    "dense": {"X": X, "Y": np.array([[0], [1]] * 3, dtype=np.uint8)},
    "sparse": {"X": scipy.sparse.csc_array(X), "Y": list("ababab")},
    "nested": {"data": {"X": X, "Y": np.array(list("ababab"), dtype=object)}},
}


def matlab(variables, **options):
    scipy.io.savemat(file := io.BytesIO(), variables, **options)
    return file.getvalue()


@pytest.mark.parametrize("variables", VARIABLES.values(), ids=VARIABLES)
def test_a_matlab_file_with_an_altered_byte_is_read_or_refused(variables):
    content, refused = matlab(variables), 0
    assert len(rr.read_table(io.BytesIO(content))) == 6
    # The low bytes of tags, sizes and flags.
    for place in (place for place in range(128, len(content)) if place % 4 < 2):
        for byte in (0, 8, 14):
            try:
                with warnings.catch_warnings(action="ignore"):
                    rr.read_table(io.BytesIO(content[:place] + bytes([byte]) + content[place + 1 :]))
            except ValueError:
                refused += 1
    assert refused > 50


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    frame = pd.DataFrame({"a": [0, 1] * 500, "class": [0, 1] * 500})
    frame.to_excel(workbook := io.BytesIO(), index=False, engine="xlsxwriter")
    files = [gzip.compress(frame.to_csv(index=False).encode()), workbook.getvalue()]
    files.append(matlab({"X": frame.to_numpy()}, do_compression=True))
    assert [len(rr.read_table(io.BytesIO(file))) for file in files] == [1000] * 3
    monkeypatch.setattr(packed, "MAX_UNPACKED_BYTES", 2000)
    for file in files:
        with pytest.raises(ValueError, match=r"^the file unpacks to over 2,000 bytes"):
            rr.read_table(io.BytesIO(file))
