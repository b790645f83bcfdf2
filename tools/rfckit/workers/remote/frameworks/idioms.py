"""How a framework's operations are written in Python.

`rfckit verify` runs the very lines that it prints as a reproducer, so it needs them as source and not as methods.
"""

from typing import NamedTuple


class Idioms(NamedTuple):
    """Templates for `str.format`. The defaults are NumPy's, and an empty one is something that a framework lacks."""

    tensor: str = "{array}"
    array: str = "np.asarray({tensor})"
    cast: str = "{tensor}.astype({dtype!r})"
    transpose: str = "{tensor}.transpose({axes})"
    seed: str = "np.random.seed(0)"
    watched: str = ""  # a tensor that needs a gradient
    is_tracked: str = ""  # whether a gradient can flow back from a tensor
    clone: str = "{tensor}.copy()"
    gradients: str = ""  # a list, with None for an input that gets none
    gradient_with_graph: str = ""  # of one loss by one input, so that it can be differentiated again
    coo: str = ""
    csr: str = ""
    cast_layer: str = ""  # a layer with its parameters in another dtype
    load_state: str = ""
    device: str = ""  # where a tensor is
    use_device: str = ""  # makes `place` the default; `cuda` is the same place with "cuda" for "gpu"
    static: str = ""  # statements that bind `got` to a flat list of arrays
    placeholder: str = ""  # one of the `inputs` of `static`
    to_static: str = ""
    unconverted: str = ""  # a function that `to_static` runs as it is, as it does the framework's own
    traced: str = ""  # the conversion that falls back on dynamic mode
    plain_signals: str = ""  # removes the framework's handler for crashes, which can hang on a damaged heap
    crashed_operator: str = ""  # a pattern for the name of an operator in what that handler prints
    missing_kernel: str = ""  # a pattern for the error that says that a device lacks a dtype

    def using(self, place: str) -> str:
        return self.use_device.format(place=place, cuda=place.replace("gpu", "cuda"))
