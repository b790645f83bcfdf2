"""An object does what its kind is for."""

from rfckit.verify.remote.laws.behaviour import distribution, objects, sparse  # noqa: F401
