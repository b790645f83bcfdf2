"""What a document says, worked out once for the linter, the examples, the gate and the site."""
