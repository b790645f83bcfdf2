"""The law `device`."""

from __future__ import annotations

from collections.abc import Iterator

from rfckit.verify.remote.cases import CallCase, Validity
from rfckit.verify.remote.checks import NO_TENSOR, RANDOM, Check, Seen
from rfckit.verify.remote.comparison import agree, other_algorithm
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import Broken, NotOnDevice, Refused, Skip, Trial


def device(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """Each device agrees with the CPU, and the result stays on it.

    What the CPU accepts, the device must accept, unless it has no kernel for half precision. Inputs that are not finite
    are left to an oracle, since devices order a nan in different ways. A Layer takes its parameters from the CPU's.
    An empty tensor has no memory on any device, so the result for one may be anywhere.
    """
    if subject.framework.place == "cpu" or not subject.idioms.use_device:
        raise Skip("the CPU is what other devices are compared with")
    if case.validity is not Validity.VALID:
        raise Skip("no valid input")
    if seen.text in (RANDOM, NO_TENSOR):
        raise Skip(seen.text)
    if case.is_finite:
        yield Check(_as_on_the_cpu)


def _as_on_the_cpu(trial: Trial, case: CallCase) -> None:
    idioms, framework = trial.idioms, trial.subject.framework
    trial.run(idioms.use_device.format(place="cpu", cuda="cpu"))
    expected = trial.call("expected", case)
    if has_weights := trial.has_weights():
        trial.run("before = layer.state_dict()")
    trial.run(idioms.use_device.format(place=framework.place, cuda=framework.place.replace("gpu", "cuda")))
    trial.bind(case)
    try:
        call = trial.expression(case)
        if has_weights:
            trial.run(idioms.load_state.format(layer="layer", state="before"))
        got = trial.assign("got", call)
    except Refused as refused:
        half = next((each.dtype for each in case.arrays.values() if each.dtype.endswith("float16")), None)
        if half and says(refused.text, (trial.idioms.missing_kernel or "$^",)):
            raise NotOnDevice(f"{half} is not available on {framework.place}") from None
        raise refused.as_fault(f"the CPU accepts it, and {framework.place}") from None
    agree(trial, case, got, expected, (framework.place, "the CPU"), other_algorithm)
    if case.is_empty:
        return
    home = idioms.device.format(tensor=idioms.tensor.format(array="np.zeros(1, 'float32')"))
    for output in (each for each in got if framework.is_tensor(each.value) and each.data.size):
        trial.run(f"device = {idioms.device.format(tensor=output.name)}, {home}")
        trial.write("assert device[0] == device[1], device")
        if len(set(trial.scope["device"])) > 1:
            raise Broken("device", "the result is on {}, and not on {}".format(*trial.scope["device"]), trial)
