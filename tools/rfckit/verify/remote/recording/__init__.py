"""The first job for an API: it runs the examples and keeps the calls that they make."""
