"""Rules that hold an RFC to what is around it: the existing API, the project's other documents, and acceptance."""
