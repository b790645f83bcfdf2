"""Findings in each format: a module with `render(report, language) -> str`."""
