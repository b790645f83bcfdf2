"""Code that runs inside a worker. Its interpreter may lack rfckit, so it uses only the standard library."""
