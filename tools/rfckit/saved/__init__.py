"""Every file that rfckit writes for its users: whole or not at all, and never over a file of another kind."""
