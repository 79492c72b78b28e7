"""The `roughrs` command."""

from roughrs._cli.program import main

__all__ = ["main"]
