"""Files to documents: blocks of text that know exactly where they stand."""
