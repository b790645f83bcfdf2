"""The other sides that an API is compared with: an expression, the RFC's own code, or the CPU."""
