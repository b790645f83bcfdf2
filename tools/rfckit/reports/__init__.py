"""Findings and results as text, JSON and the formats of CI services."""
