"""Rules on the Python in an RFC."""
