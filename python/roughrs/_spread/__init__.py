"""One table in many partitions, none of which ever meets all the others.

Tasks keep no state and change no input, so Dask can run any of them again.
"""
