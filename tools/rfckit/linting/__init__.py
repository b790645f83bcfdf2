"""Runs the rules over files, and applies their fixes."""
