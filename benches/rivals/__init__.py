"""Calls of other libraries. They run in an environment of their own, which has no roughrs."""
