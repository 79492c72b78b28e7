"""Cross-validation of ways to choose attributes. Only a call loads scikit-learn."""

from roughrs._compare.comparing import compare

__all__ = ["compare"]
