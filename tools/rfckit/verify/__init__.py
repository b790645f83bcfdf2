"""Holds APIs to laws, on inputs varied from the calls in their examples."""
