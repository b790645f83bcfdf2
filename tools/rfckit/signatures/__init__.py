"""Parameters, wherever they come from: one model, one diff and one printer."""
