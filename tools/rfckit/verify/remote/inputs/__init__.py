"""Turns recorded calls into cases: variations of them, and smaller forms of one that fails.

Hypothesis is not used: it has a compiled extension, and the device's interpreter may hold only a framework and NumPy.
"""
