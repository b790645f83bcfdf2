"""Tolerances, comparison and finite differences on NumPy's arrays, for both `verify` and `bench`."""
