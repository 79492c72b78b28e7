"""Which facts about an applicant settle a loan, and what is lost by asking for fewer?"""

from pathlib import Path

import roughrs as rr

table = rr.read_table(Path(__file__).with_name("loans.csv"))
reduct = rr.reduce(table)
print(reduct, end="\n\n")

subsets = [reduct.attributes[:size] for size in range(1, len(reduct.attributes) + 1)]
for subset, share in zip(subsets, rr.evaluate(table, subsets=subsets, measure="dependency"), strict=True):
    print(f"{share:4.0%} of the applications are settled by {', '.join(map(str, subset))}")
