"""Rules about a page of the API reference: its parameters, and the examples that it copies."""
