"""Measures roughrs and prints Markdown tables."""

import argparse
import importlib
import pkgutil
from pathlib import Path

from benches import subjects
from benches.harness import Options
from benches.report import machine


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(subjects.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benches", description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=f"any of {', '.join(known)}; by default all")
    parser.add_argument("--peers", type=Path, metavar="PYTHON", help="an interpreter that has benches/peers.txt")
    parser.add_argument("--seed", type=int, help="of the generated tables")
    parser.add_argument("--quick", action="store_true", help="only the first, small case of each subject")
    grid = parser.add_argument_group("options of the grid")
    grid.add_argument("--only", action="append", metavar="TEXT", help="cells that hold it; may be repeated")
    grid.add_argument("--worst", type=int, metavar="N", help="how many cells to show")
    grid.add_argument("--rank", choices=["ratio", "unexplained"], help="the column to rank by")
    grid.add_argument("--clock", choices=["wall", "cpu"], help="cpu: one core's time, for a busy machine")
    grid.add_argument("--cut-off", type=float, metavar="SECONDS", help="when to stop a call")
    grid.add_argument("--csv", type=Path, metavar="FILE", help="save every cell there")
    arguments = vars(parser.parse_args())
    chosen, options = arguments.pop("subjects", []), Options(**arguments)
    if unknown := [name for name in chosen if name not in known]:
        parser.error(f"there is no subject {', '.join(unknown)}; choose from {', '.join(known)}")

    print(f"{machine()}; seed {options.seed}")
    for name in chosen or known:
        print(f"\n## {name}\n", flush=True)
        subject = importlib.import_module(f"{subjects.__name__}.{name}")
        subject.run(options)


if __name__ == "__main__":
    main()
