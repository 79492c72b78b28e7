"""One HTML page about a table, for a reader who is no programmer."""
