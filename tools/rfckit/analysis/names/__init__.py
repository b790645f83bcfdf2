"""The names in a document, held to each other and to the index."""
