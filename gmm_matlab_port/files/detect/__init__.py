"""Finding the table among a file's cells: numbers, header, rows and columns."""
