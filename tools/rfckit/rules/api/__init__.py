"""Rules about the names of APIs."""
