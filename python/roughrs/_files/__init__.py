"""From users' files to a `Table`."""

from roughrs._files.reading import open_file, read_table, to_table
from roughrs._files.source import FileSource, ReadOptions

__all__ = ["FileSource", "ReadOptions", "open_file", "read_table", "to_table"]
