"""Every public call on many kinds of table. `subjects/grid.py` times and ranks the cells."""
