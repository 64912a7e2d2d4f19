"""Text files, workbooks and Parquet."""
