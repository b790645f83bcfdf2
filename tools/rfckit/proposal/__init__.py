"""Documents to claims: each statement about an API, read once, with its span."""
