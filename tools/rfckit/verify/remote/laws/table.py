"""The laws, in the order in which they run."""

from rfckit.verify.remote.checks import Law
from rfckit.verify.remote.laws import crash, device, dtype, forms, gradient, oracle, precision, shape, shipped, static

# A law that names a cause comes before one that only sees its effect. `crash` is last, since it feeds invalid inputs.
LAWS: dict[str, Law] = {
    "dtype": dtype.dtype,
    "shape": shape.shape,
    "precision": precision.precision,
    "forms": forms.forms,
    "gradient": gradient.gradient,
    "static": static.static,
    "device": device.device,
    "oracle": oracle.oracle,
    "shipped": shipped.shipped,
    "crash": crash.crash,
}
