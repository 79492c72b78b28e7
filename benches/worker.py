"""The far end of `harness.in_fresh_process`."""

import json
import pkgutil
import sys
from pathlib import Path

import numpy as np

if __name__ == "__main__":
    function, folder, options = pkgutil.resolve_name(sys.argv[1]), Path(sys.argv[2]), json.loads(sys.argv[3])
    answer = function(np.load(folder / "x.npy"), np.load(folder / "y.npy"), **options)
    (folder / "answer.json").write_text(json.dumps(answer))
