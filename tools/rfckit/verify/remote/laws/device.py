"""Each device agrees with the CPU, and the result stays on it."""

from __future__ import annotations

from rfckit.reasons import because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.peers.comparing import compare
from rfckit.verify.remote.peers.implementations import Cpu
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import NotApplicable


@law("device", inputs=Inputs.VALID, compares=True, extremes=["large tensor"])
def as_on_the_cpu(script: Script, case: Case) -> None:
    """What the CPU accepts, the device accepts, unless it has no kernel for half precision.

    Inputs that are not finite are left to an oracle, since devices order a nan in different ways. A Layer takes its
    parameters from the CPU's. An empty tensor has no memory on any device, so the result for one may be anywhere.
    """
    framework, idioms = script.subject.framework, script.idioms
    if framework.place == "cpu" or not idioms.use_device:
        raise NotApplicable(because("on-the-cpu"))
    if not case.is_finite:
        return
    home = idioms.device.format(tensor=idioms.tensor.format(array="np.zeros(1, 'float32')"))
    for output in compare(script, case, Cpu(script.subject)):
        if framework.is_tensor(output.value) and output.data.size and not case.is_empty:
            script.run(f"device = {idioms.device.format(tensor=output.name)}, {home}")
            reason = because("other-device", got=script.scope["device"][0], expected=script.scope["device"][1])
            script.check("device[0] == device[1]", "dtype", reason, "device")
