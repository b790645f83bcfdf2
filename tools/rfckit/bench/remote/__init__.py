"""Code that runs inside a worker. Its interpreter has NumPy and a framework, and may have nothing else."""
