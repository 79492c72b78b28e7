"""Many varied reducts, and what they say of each attribute."""

from roughrs._ensembles.permutation import PermutationTest
from roughrs._ensembles.ranking import rank
from roughrs._ensembles.results import Bireduct
from roughrs._ensembles.sampling import sample_reducts

__all__ = ["Bireduct", "PermutationTest", "rank", "sample_reducts"]
