"""The language server. `server` speaks the protocol; each other module is one feature, or what they share."""
