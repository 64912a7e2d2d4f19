"""Where EM begins: seeds, k-means and groups of rows."""
