"""Renames a parameter in an RFC and its code, for a fix or for an editor: everywhere, or not at all."""
