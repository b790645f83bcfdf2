"""Cases that an RFC declares, run on each implementation: timings, and differences from the reference."""
