"""A package small enough for its index to be read."""

__all__ = ["Ramp", "stack", "total"]
__version__ = "1.0"


def total(values, axis=None, *, keepdims=False):
    return sum(values)


def stack(*values, **options):
    return list(values)


class Ramp:
    def __init__(self, learning_rate, steps=10):
        self.learning_rate, self.steps = learning_rate, steps

    def rate(self, step):
        return self.learning_rate * step / self.steps
