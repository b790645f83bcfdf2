"""Runs jobs in isolated processes on a device. This side holds the limits; `remote` is the other."""
