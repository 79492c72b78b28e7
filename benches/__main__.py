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
    parser = argparse.ArgumentParser(prog="python -m benches", description=__doc__)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=f"any of {', '.join(known)}; by default all")
    parser.add_argument("--peers", type=Path, metavar="PYTHON", help="an interpreter that has benches/peers.txt")
    parser.add_argument("--seed", type=int, default=0, help="of the generated tables")
    parser.add_argument("--quick", action="store_true", help="only the first, small case of each subject")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.subjects if name not in known]:
        parser.error(f"there is no subject {', '.join(unknown)}; choose from {', '.join(known)}")

    print(f"{machine()}; seed {arguments.seed}")
    for name in arguments.subjects or known:
        print(f"\n## {name}\n", flush=True)
        subject = importlib.import_module(f"{subjects.__name__}.{name}")
        subject.run(Options(arguments.seed, arguments.quick, arguments.peers))


if __name__ == "__main__":
    main()
