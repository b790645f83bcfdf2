"""An object does what its kind is for."""

from rfckit.verify.remote.laws.behaviour import distribution, objects, sparse, stepped  # noqa: F401
