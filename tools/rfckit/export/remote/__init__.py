"""What runs an export inside a worker."""
