"""Documents to examples, examples to isolated processes on each device, and what happened there to results."""
