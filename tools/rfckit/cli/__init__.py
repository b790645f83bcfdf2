"""Arguments in, exit status out. A command is a module with `add_arguments(parser)` and `run(options)`."""
