"""Writes what Paddle's pull requests need from an RFC: reference pages, a documented implementation and tests."""
