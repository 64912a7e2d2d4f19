"""Figures. Matplotlib loads on first use, and its global settings are left alone."""
