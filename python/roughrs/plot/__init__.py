"""Pictures of results. Each function draws on `ax`, or on a new figure, and returns the axes.

Only a call loads matplotlib.
"""

from roughrs.plot._attributes import ranks, significance, steps
from roughrs.plot._curves import risks, sweep
from roughrs.plot._spaces import matrix, regions

__all__ = ["matrix", "ranks", "regions", "risks", "significance", "steps", "sweep"]
