"""Rules about parameters: their names, order and defaults."""
