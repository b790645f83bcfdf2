"""What transforms of images, metrics and initializers are for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rfckit.reasons import because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.literals import Verbatim, literal, summary
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.verdicts import Refused

# It is smooth, so that the way to interpolate matters little, and no flip or turn leaves it as it is.
_PICTURE = """\
import random
from PIL import Image

corners = np.array([[[250, 20, 90], [30, 200, 60]], [[70, 110, 240], [160, 150, 10]]], "uint8")
picture = Image.fromarray(corners).resize({size}, Image.BILINEAR)"""


def _with_usual_numbers(subject: Subject, case: Case) -> list[Case]:
    """With another size, a result may be a few pixels, which depend on the way to interpolate."""
    return [case] if all(isinstance(case.arguments.get(name), str | bool) for name in case.families) else []


@law("behaviour", inputs=Inputs.VALID, kinds=["transform"], topic="image", variants=_with_usual_numbers, shrinks=False)
def images_agree(script: Script, case: Case) -> None:
    """A picture as a tensor or an array gives what the PIL image does, in 95% of the pixels to 3% of their range."""
    slot = next((slot for slot in case.slots if not slot.of_constructor and slot.name in case.arguments), None)
    if not slot:
        return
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
        script.check(
            "wrong <= 0.05", "value", because("pixels-differ", name=name, share=f"{script.scope['wrong']:.0%}")
        )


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
    """The weight keeps its shape and its dtype, is finite, and is the same after the same seed."""
    if not case.is_finite:
        return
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
                script.check(f"np.isfinite({got.source}).all()", "not finite", because("not-finite-weight", what=what))
                again = script.idioms.array.format(tensor=weight)
                script.check(f"np.array_equal({got.source}, {again})", "unstable", because("ignores-seed", what=what))
            del script.transcript.lines[length:]  # a reproducer needs only the weight that fails
