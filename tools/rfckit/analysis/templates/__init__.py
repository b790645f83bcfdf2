"""Which template a document follows: a packaged one, or one of the project's own."""
