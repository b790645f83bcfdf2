"""What the indexes tell of an API's counterparts in PyTorch, NumPy and SciPy. Nothing here imports or runs them."""
