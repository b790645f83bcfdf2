"""One module for each law. A law is a function that yields the checks that apply to a case."""
