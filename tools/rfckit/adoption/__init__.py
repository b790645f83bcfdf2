"""Sets rfckit up in a repository: finds out what it holds, and writes the settings and the workflow that fit."""
