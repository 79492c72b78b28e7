"""Rough sets with a Rust core: find the few attributes that decide as well as all of them."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roughrs import dask as dask
    from roughrs import plot as plot
    from roughrs._public import *  # noqa: F403
else:

    def __getattr__(name):
        """The public names load on first use, so that a command loads only what it needs."""
        if name in ("dask", "plot"):
            return _import_module(f"roughrs.{name}")
        if not name.startswith("_") or name in ("__all__", "__version__"):
            public = _import_module("roughrs._public")
            globals().update({name: getattr(public, name) for name in ["__all__", *public.__all__]})
        if name not in globals():
            raise AttributeError(f"module 'roughrs' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return sorted({*__getattr__("__all__"), "dask", "plot", *globals()})
