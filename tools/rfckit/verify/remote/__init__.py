"""The engine of `rfckit verify`. It runs inside a worker, which may have only NumPy and a framework."""
