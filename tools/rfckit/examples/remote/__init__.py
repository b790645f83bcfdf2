"""The jobs of examples. They run inside a worker, so they use only the standard library."""
