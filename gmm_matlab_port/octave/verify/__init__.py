"""The reference program's .m files beside the port."""
