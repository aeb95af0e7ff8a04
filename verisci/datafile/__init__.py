"""Read the tables that analysts have. Cells stay text until they are asked for as numbers."""

from verisci.datafile.datafile import DataFile, read_file

__all__ = ["DataFile", "read_file"]
