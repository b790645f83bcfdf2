"""Moved to `rfckit.analysis.metadata.dates`."""

from rfckit.analysis.metadata.dates import parse_date as parse_date
