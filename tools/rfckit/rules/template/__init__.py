"""Rules that hold an RFC to the template that it follows."""
