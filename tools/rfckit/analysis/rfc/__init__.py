"""Reads the claims of a Markdown RFC."""
