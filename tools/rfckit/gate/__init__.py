"""What a change to a git repository touches, and what it is to blame for."""
