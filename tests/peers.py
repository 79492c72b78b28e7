"""Runs a snippet under a real library and under its stand-in. As a script, this is the real library's side."""

import pickle
import re
import subprocess
import sys
import traceback

import numpy as np
import pandas as pd

IMPORT = re.compile(r"^(\s*(?:from|import) )(?=(?:skrough|frlearn|roughsets_base)\b)", re.MULTILINE)
# The two sides may have different major versions of NumPy, and only this protocol carries arrays both ways.
PROTOCOL = 4


class PeerError(Exception):
    """The real library raised. The message is its traceback."""


def portable(value):
    """The value without the classes of pandas or of either library. NumPy's arrays stay as they are."""
    if isinstance(value, pd.DataFrame):
        return {"index": portable(value.index), "columns": [(name, cells.to_numpy()) for name, cells in value.items()]}
    if isinstance(value, pd.Series):
        return {"index": portable(value.index), "name": value.name, "values": value.to_numpy()}
    if isinstance(value, pd.Index):
        return {"labels": value.tolist()}
    if isinstance(value, dict):
        return {key: portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(item) for item in value]
    if isinstance(value, tuple):
        return tuple(portable(item) for item in value)
    if hasattr(value, "__match_args__"):  # A dataclass, or a class of attrs.
        return {name: portable(getattr(value, name)) for name in value.__match_args__}
    return value


def run(snippet, inputs):
    names = {"np": np, "pd": pd, **inputs}
    exec(snippet, names)
    return portable(names["result"])


class Peers:
    """A snippet imports from the real library and sets `result`. It sees `np`, `pd` and copies of the inputs."""

    def __init__(self, process):
        self.process = process

    @staticmethod
    def start(python):
        return subprocess.Popen([python, "-I", "-W", "ignore", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def theirs(self, snippet, **inputs):
        self.process.stdin.write(pickle.dumps((snippet, inputs), PROTOCOL))
        self.process.stdin.flush()
        result, failure = pickle.load(self.process.stdout)
        if failure:
            raise PeerError(failure)
        return result

    @staticmethod
    def ours(snippet, **inputs):
        return run(IMPORT.sub(r"\1roughrs.compat.", snippet), pickle.loads(pickle.dumps(inputs)))

    def both(self, snippet, **inputs):
        """(ours, theirs)"""
        return self.ours(snippet, **inputs), self.theirs(snippet, **inputs)


def serve():
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek(1):
        request = pickle.load(sys.stdin.buffer)
        try:
            answer = pickle.dumps((run(*request), None), PROTOCOL)
        except Exception:
            answer = pickle.dumps((None, traceback.format_exc()), PROTOCOL)
        answers.write(answer)
        answers.flush()


if __name__ == "__main__":
    serve()
