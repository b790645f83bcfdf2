"""Moved to `rfckit.analysis.metadata.facts`."""

from rfckit.analysis.metadata.facts import number_in_name as number_in_name
