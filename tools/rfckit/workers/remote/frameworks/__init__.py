"""One class for each framework, and the table that finds it by name."""

from rfckit.plugins import entry_points

# name -> "module:Class". The class is named, not imported, since a worker in another interpreter has to load it.
FRAMEWORKS = {
    **dict(entry_points("rfckit.frameworks")),
    "python": "rfckit.workers.remote.frameworks.base:Framework",
    "paddle": "rfckit.workers.remote.frameworks.paddle:Paddle",
    "torch": "rfckit.workers.remote.frameworks.torch:Torch",
    "tensorflow": "rfckit.workers.remote.frameworks.tensorflow:TensorFlow",
}
