"""What transforms of images, metrics, initializers, optimizers and schedulers are for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rfckit.reasons import because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.kinds.stepped import define_run
from rfckit.verify.remote.literals import Verbatim, literal, summary
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Refused, Violation

# It is smooth, so that the way to interpolate matters little, and no flip or turn leaves it as it is.
_PICTURE = """\
import random
from PIL import Image

corners = np.array([[[250, 20, 90], [30, 200, 60]], [[70, 110, 240], [160, 150, 10]]], "uint8")
picture = Image.fromarray(corners).resize({size}, Image.BILINEAR)"""


@law("behaviour", inputs=Inputs.VALID, kinds=["transform"], topic="image", shrinks=False)
def images_agree(script: Script, case: Case) -> None:
    """A picture as a tensor or an array gives what the PIL image does, in 95% of the pixels to 3% of their range."""
    slot = next((slot for slot in case.slots if not slot.of_constructor and slot.name in case.arguments), None)
    if not slot or not all(isinstance(case.arguments.get(name), str | bool) for name in case.families):
        return  # another size may leave a few pixels, which depend on the way to interpolate
    (aside := script.aside()).bind(case)
    aside.run(f"got = np.shape({literal(case.value(slot))})")
    height, width = (aside.scope["got"][-2:] if slot.name in case.arrays else (*aside.scope["got"], 0, 0))[:2]
    case = case.with_argument(slot.name, Verbatim("image"))
    script.bind(replace(case, arrays={name: array for name, array in case.arrays.items() if name != slot.name}))
    script.run(_PICTURE.format(size=(max(width, 64), max(height, 64))))
    call = f"random.seed(0)\nnp.random.seed(0)\n{script.idioms.seed}\ngot = {case.source(script.subject.callee)}"
    script.run(f"image = picture\n{call}\nexpected = np.array(got, 'float64')")
    forms = [(because("an-array"), "np.array(picture)", "")]
    if isinstance(script.scope["got"], script.scope["Image"].Image):  # or else it converts, and tensors need not
        tensor = script.idioms.tensor.format(array="np.array(picture).transpose(2, 0, 1)")
        forms.append((because("a-tensor", dtype="uint8"), tensor, ".transpose(1, 2, 0)"))
        if not any(map(case.arguments.get, script.subject.driver.uses["colours"].split())):
            scaled = script.idioms.cast.format(tensor=tensor, dtype="float32") + " / 255"
            forms.append((because("a-tensor", dtype="float32"), scaled, ".transpose(1, 2, 0) * 255"))
    for name, image, channels_last in forms:
        length = len(script.transcript.lines)
        try:
            script.run(f"image = {image}\n{call}\ngot = np.array(got, 'float64'){channels_last}")
        except Refused as refused:
            script.caveat = because("raises", what=name, error=refused.refusal)
            del script.transcript.lines[length:]
            continue
        (got,) = script.assign("got", "got.squeeze()")
        script.assert_shape(got, script.scope["expected"].squeeze().shape, name, because("a-pil-image"))
        script.run("wrong = np.mean(~(abs(got - expected.squeeze()) <= 0.03 * abs(expected).max()))")
        reason = because("pixels-differ", name=name, share=f"{script.scope['wrong']:.0%}")
        script.check("wrong <= 0.05", "value", reason)


@law("behaviour", inputs=Inputs.ACCEPTED, kinds=["metric"], topic="batches")
def batches_add_up(script: Script, case: Case) -> None:
    """A batch in two parts gives what it does whole, and after `reset` nothing is left of earlier batches."""
    if case.member != ".update()" or case.edits:
        return
    script.bind(case)
    build, read = f"it = {case.constructor(script.subject.callee)}", script.subject.driver.uses["result"]
    whole, first, rest = (f"it.update({', '.join(x + cut for x in case.passed())})" for cut in ("", "[:1]", "[1:]"))
    for code, ours, theirs in [
        ("batches-differ", [first, rest], [whole]),
        *(("not-reset", [earlier, "it.reset()", later], [later]) for earlier, later in ((first, rest), (rest, first))),
    ]:
        script.run("\n".join([build, *theirs, f"expected = np.array({read})", build, *ours, f"got = np.array({read})"]))
        reason = because(code, got=summary(script.scope["got"]), expected=summary(script.scope["expected"]))
        script.check("np.allclose(got, expected, equal_nan=True)", "value", reason, "(got, expected)")


@law("behaviour", inputs=Inputs.VALID, kinds=["initializer"], at_most=20, topic="weight")
def fills_the_weight(script: Script, case: Case) -> None:
    """The weight keeps its shape and its dtype, and is the same after the same seed."""
    script.bind(case)
    script.expression(case)
    script.run(f"given = [{', '.join(map(literal, case.arguments.values()))}]")
    # One that is given the values takes only their shape.
    own = [list(np.shape(value)) for value in script.scope["given"] if np.ndim(value) or case.arrays]
    for shape in own or ([6], [3, 5], [5, 3], [4, 2, 3], [4, 4, 3, 3]):
        for dtype in ("float32", "float64"):
            weight, length = f"weight({shape}, {dtype!r})", len(script.transcript.lines)
            if not script.attempt(weight):
                (got,), what = script.outputs("got"), because("weight-of", dtype=dtype, shape=shape)
                script.assert_shape(got, shape, what, because("the-request"))
                reason = because("other-value", ours=what, got=got.dtype, theirs=because("the-request"), expected=dtype)
                script.check(f"{got.source}.dtype == {dtype!r}", "dtype", reason)
                again = script.idioms.array.format(tensor=weight)
                script.check(f"np.array_equal({got.source}, {again})", "unstable", because("ignores-seed", what=what))
            del script.transcript.lines[length:]  # a reproducer needs only the weight that fails


_WARNINGS = """\
import warnings

def warned(state):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        run(range(3), state)
    return {str(warning.message) for warning in caught}

got = sorted(warned(run(range(3))[1]) - warned(None))"""


@law("behaviour", kinds=["optimizer"], topic="update")
def updates_weights(script: Script, case: Case) -> None:
    """An optimizer that is built as in an example changes the weights, and at a small rate lowers a convex loss."""
    driver = script.subject.driver
    if not case.edits:
        script.call("got", case)
        script.check("(got != got[0]).any()", "missing", because("updates-nothing"))
        for slot in script.subject.slots(case, (driver.uses["rate"],)):
            define_run(script, case.with_argument(slot.name, 0.005), script.subject.callee)
            script.run(f"before, got = (float({driver.uses['loss']}) for _, state in (run([]), run([1] * 40)))")
            losses = {name: f"{script.scope[name]:.6g}" for name in ("before", "got")}
            script.check("got < before", "value", because("loss-not-lowered", **losses), "(before, got)")


@law("behaviour", kinds=["optimizer"], at_most=3, topic="second copy")
def state_fits_a_copy(script: Script, case: Case) -> None:
    """Its state loads into a second copy of the model. Where weights have generated names, it is a remark if not."""
    if (within := script.subject.driver.within) and not case.edits:
        script.bind(case)
        define_run(script, case, script.subject.callee, is_apart=False)
        try:
            script.run(f"with {within}:\n    state = run(range(3))[1]\n    got = run(range(3, 6), state)[0]")
        except Refused as refused:
            raise refused.violation(because("second-copy")).as_remark() from None
        script.has_judged = True


@law("behaviour", kinds=["optimizer", "scheduler"], at_most=10, topic="warning")
def state_loads_quietly(script: Script, case: Case) -> None:
    """It is a remark if loading its own state gives a warning."""
    script.bind(case)
    define_run(script, case, script.subject.callee)
    script.run(_WARNINGS)
    try:
        script.check("not got", "value", because("warns-of-own-state", text="; ".join(script.scope["got"])), "got")
    except Violation as violation:
        raise violation.as_remark() from None
