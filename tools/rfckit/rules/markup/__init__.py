"""Rules on Markdown that does not render as its author meant."""
