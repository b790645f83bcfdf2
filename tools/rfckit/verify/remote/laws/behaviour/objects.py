"""What transforms of images, metrics and initializers are for."""

from __future__ import annotations

import contextlib
from dataclasses import replace

import numpy as np

from rfckit.reasons import because
from rfckit.verify.registry import Inputs, law
from rfckit.verify.remote.cases import Case
from rfckit.verify.remote.laws.behaviour.accidents import without_accident
from rfckit.verify.remote.literals import Verbatim, literal, summary
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Refused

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
    width, height = max(width, 64), max(height, 64)
    script.run(_PICTURE.format(size=(width + 16 * (width == height), height)))  # a square would hide swapped axes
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
            with without_accident(script, name):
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
    """A batch in two parts gives what it does whole, even if the result is read between them.

    After `reset` nothing is left of earlier batches.
    """
    batches = {slot.name: value for slot in case.slots if isinstance(value := case.value(slot), Verbatim | list)}
    batches = {name: value for name, value in batches.items() if not case.slot(name).of_constructor}
    if case.member != ".update()" or case.edits or not batches.keys() & case.arguments.keys():
        return

    def update(rows: str) -> str:
        cut = {name: Verbatim(literal(value) + rows) for name, value in batches.items() if name in case.arguments}
        return replace(case, arguments={**case.arguments, **cut}).source(script.subject.callee, "it")

    script.bind(case)
    script.run(f"rows = len({literal(next(iter(batches.values())))})")
    build, read = f"it = {case.constructor(script.subject.callee)}", script.subject.driver.uses["result"]
    whole, first, rest = map(update, ("", "[:-1]", "[-1:]") if script.scope["rows"] > 1 else ("[[0, 0]]", "", ""))
    for code, ours, theirs in [
        ("batches-differ", [first, read, rest], [whole]),
        *(("not-reset", [earlier, "it.reset()", later], [later]) for earlier, later in ((first, rest), (rest, first))),
    ]:
        script.run("\n".join([build, *theirs, f"expected = np.array({read})", build]))
        with without_accident(script, because("it")):
            script.run("\n".join([*ours, f"got = np.array({read})"]))
        reason = because(code, got=summary(script.scope["got"]), expected=summary(script.scope["expected"]))
        script.check("np.allclose(got, expected, equal_nan=True)", "value", reason, "(got, expected)")


@law("behaviour", inputs=Inputs.VALID, kinds=["initializer"], at_most=20, topic="weight")
def fills_the_weight(script: Script, case: Case) -> None:
    """The weight keeps its shape and its dtype, holds no nan, and is the same after the same seed."""
    script.bind(case)
    script.expression(case)
    script.run(f"given = [{', '.join(map(literal, case.arguments.values()))}]")
    # An initializer that is given the values fits only their shape.
    own = [list(np.shape(value)) for value in script.scope["given"] if np.ndim(value) or case.arrays]
    for shape in own or ([6], [3, 5], [5, 3], [4, 2, 3], [4, 4, 3, 3]):
        for dtype in ("float32", "float64"):
            weight, what = f"weight({shape}, {dtype!r})", because("weight-of", dtype=dtype, shape=shape)
            length = len(script.transcript.lines)
            with contextlib.suppress(Refused), without_accident(script, what):
                (got,) = script.assign("got", weight)
                script.assert_shape(got, shape, what, because("the-request"))
                reason = because("other-value", ours=what, got=got.dtype, theirs=because("the-request"), expected=dtype)
                script.check(f"{got.source}.dtype == {dtype!r}", "dtype", reason)
                if not case.edits:
                    script.check(f"not np.isnan({got.source}).any()", "not finite", because("holds-nan", what=what))
                (again,) = script.assign("again", weight)
                is_same = f"np.array_equal({got.source}, {again.source}, equal_nan=True)"
                script.check(is_same, "unstable", because("ignores-seed", what=what))
            del script.transcript.lines[length:]  # a reproducer needs only the weight that fails
