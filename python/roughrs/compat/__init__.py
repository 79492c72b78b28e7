"""Stand-ins for other rough set libraries: a program changes only its imports. See docs/migration.md."""

import sys


def _not_covered(name: str) -> str:
    return f"roughrs does not provide {name}; the migration page, docs/migration.md, lists what is covered"


class _LastFinder:
    """Python asks this about a module only after every real finder has failed."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name.startswith(f"{__name__}."):
            raise ModuleNotFoundError(_not_covered(name))


def explain_missing(module_name: str) -> None:
    """Make a name or submodule that the module lacks fail with a pointer to the migration page.

    Every public module of an adapter calls `explain_missing(__name__)`.
    """

    def missing(name: str) -> None:
        raise AttributeError(_not_covered(f"{module_name}.{name}"))

    names = vars(sys.modules[module_name])
    names["__getattr__"] = missing
    # `from module import name` drops the message above. Given a path, it goes on to ask the finder.
    names.setdefault("__path__", [])


sys.meta_path.append(_LastFinder)
