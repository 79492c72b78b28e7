"""If-then rules: finding them, reading them, and predicting with them."""

from roughrs._rules.induction import induce_rules
from roughrs._rules.rule import Condition, Rule
from roughrs._rules.rule_set import RuleSet

__all__ = ["Condition", "Rule", "RuleSet", "induce_rules"]
