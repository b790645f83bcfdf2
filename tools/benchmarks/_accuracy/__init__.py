"""Makes faulty RFCs out of real ones. It imports nothing of rfckit, so that it is a judge of its own."""
