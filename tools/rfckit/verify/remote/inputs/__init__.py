"""Turns recorded calls into cases: variations of them, and smaller forms of one that fails."""
