"""Granules and approximations."""

from roughrs._space.space import Space

__all__ = ["Space"]
