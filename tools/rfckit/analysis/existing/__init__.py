"""What an RFC says about the API that already exists: what it changes, builds on, misses and quotes."""
