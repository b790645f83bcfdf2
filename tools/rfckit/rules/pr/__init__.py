"""Rules on a pull request. They read no kind of file: `rfckit check` runs them on the description."""
