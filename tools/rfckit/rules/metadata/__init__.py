"""Rules on what an RFC states of itself: its fields, its status, its number and the RFCs that it names."""
