"""The other sides that an API is compared with: an expression, a counterpart, the RFC's own code, or the CPU."""
