"""The benchmark grid covers the public interface, and its arithmetic is right."""

import ast
import importlib
import inspect
import pkgutil
import re
import sys
from pathlib import Path

import pytest
import roughrs as rr
from roughrs._cli import program

# These only hold or convert settings and results.
NO_REAL_WORK = {
    *"BayesDecision Bireduct Condition MaxDecision PermutationTest Reduct Rule RuleSet Step".split(),
    *"AttrRanks AttrsSubset DisorderScoreStats GroupIndex ObjsAttrsSubset Weights explain_missing".split(),
    *"at_most log_multiple multiple create_empty create_uniform from_attrs_like from_objs_attrs_like".split(),
    *"get_params set_params set_fit_request set_score_request".split(),
}


@pytest.fixture(autouse=True)
def _checkout(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)


def public_callables():
    modules = [module.name for module in pkgutil.walk_packages(rr.__path__, "roughrs.") if "._" not in module.name]
    for module in map(importlib.import_module, ["roughrs", *modules]):
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        for name in getattr(module, "__all__", own):
            if callable(value := getattr(module, name)) and not name.startswith("_"):
                yield name, value
                for method, function in inspect.getmembers(value, inspect.isroutine) if inspect.isclass(value) else ():
                    if not method.startswith("_") and str(getattr(function, "__module__", "")).startswith("roughrs"):
                        yield f"{name}.{method}", function


def called_in(call, names):
    """The functions and classes that an expression calls."""
    used = names.used_by(call)
    for node in ast.walk(ast.parse(call)):
        if isinstance(node, ast.Call):
            words = {word.id for word in ast.walk(node.func) if isinstance(word, ast.Name)}
            if words <= used.keys():
                yield eval(ast.unparse(node.func), dict(used))


def test_every_public_function_class_and_method_has_a_cell(tmp_path):
    from benches import variants
    from benches.grid.catalogue import every_cell
    from benches.grid.names import Names

    def unbound(function):
        return getattr(function, "__func__", function)

    names = Names(variants.make("int64 frame", 60, 6, 0), tmp_path)
    calls = {cell.run.call for cell in every_cell()}
    timed = {id(unbound(function)) for call in calls for function in called_in(call, names)}
    absent = {name for name, function in public_callables() if id(unbound(function)) not in timed}
    assert {name for name in absent if name.rpartition(".")[2] not in NO_REAL_WORK} == set()


def test_every_command_and_every_kind_of_table_has_a_cell():
    from benches.grid.catalogue import every_cell
    from benches.variants import PLAINER

    runs = [cell.run for cell in every_cell()]
    timed = {command for run in runs for command in re.findall(r"command\('(\w+)'", run.call)}
    assert timed == set(program._COMMANDS)
    assert {run.table for run in runs} >= PLAINER.keys()


def test_cells_that_fail_crash_or_run_on_do_not_stop_the_grid():
    from benches.grid.cells import Run
    from benches.grid.timing import time_all
    from benches.harness import Options

    calls = ["1 / 0", "__import__('time').sleep(60)", "__import__('os')._exit(7)", "rr.reduce(table)"]
    runs = [Run("codes", 60, 6, call) for call in calls]
    failed, endless, crashed, fine = time_all(runs, sys.executable, Options(cut_off=1))
    assert failed.problem == "failed: ZeroDivisionError: division by zero"
    assert endless.problem == "cut off"
    assert crashed.problem.endswith("exit status 7")
    assert not fine.problem
    assert fine.rounds > 0


def test_rounds_multiply_what_is_explained_and_bytes_only_add_to_it():
    from benches.grid.cells import Cell, Run
    from benches.grid.timing import Timing
    from benches.subjects.grid import compare

    cell = Cell(Run("strings", 9, 9, "f()"), Run("codes", 9, 9, "f()"))
    ours = Timing(12, rounds=10, bytes=800, seconds_for_bytes=1.5)
    found = compare(cell, "area", ours, Timing(1, rounds=5, bytes=100, seconds_for_bytes=0.5))
    assert (found["against"], found["ratio"], found["unexplained"]) == ("codes", 12, 4)
