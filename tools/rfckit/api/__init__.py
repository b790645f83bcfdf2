"""The API that exists: an index of the installed package, and the precedent that it sets."""
