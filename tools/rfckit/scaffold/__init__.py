"""Starts new RFCs from templates."""
