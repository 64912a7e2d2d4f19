"""The reference program: one module for each of its .m files."""
