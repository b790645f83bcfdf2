"""Expressions in NumPy or SciPy that may give what an API gives. Paddle's tests cannot import PyTorch."""

import re
from collections.abc import Iterator

from rfckit.analysis.prior_art import counterparts_of
from rfckit.api.catalogue import Catalogue
from rfckit.counterparts.conventions import pair_with
from rfckit.counterparts.finding import counterpart_named
from rfckit.counterparts.libraries import library
from rfckit.export.subjects import ExportedApi
from rfckit.spelling import key_of, module_of
from rfckit.verify.conventions import conventions_of
from rfckit.verify.targets import Target

STEPS = 40  # of a scheduler


def references(
    api: ExportedApi, member: str, inputs: str, target: Target, catalogue: Catalogue
) -> Iterator[tuple[str, str]]:
    """Each with its origin, the most trusted first. A trial run chooses one. `inputs` are the member's parameters."""
    oracles = target.notes.oracles
    if (oracle := oracles.get(member.strip(".()")) or oracles.get("")) and not re.search(r"\btorch\.", oracle):
        oracle = re.sub(r"\bnumpy\.", "np.", oracle)
        yield "oracle", f"np.array([{oracle} for epoch in range({STEPS})])" if member == ".step()" else oracle
    if module_of(api.name).endswith(".distribution"):
        for frozen in _scipy_distributions(api):
            for theirs in conventions_of("numpy").members.get(member, [member]):
                yield frozen, frozen + theirs.replace("()", f"({inputs})")
    elif not member:
        yield from ((call, call) for call in _counterpart_calls(api, target, catalogue))


def _counterpart_calls(api: ExportedApi, target: Target, catalogue: Catalogue) -> Iterator[str]:
    stated = counterpart_named(str(target.notes.counterpart))
    found = counterparts_of(api.name, catalogue, api.profile, target.analysis.proposal if target.analysis else None)
    for counterpart in filter(None, [stated, *found]):
        if counterpart.library != "torch" and counterpart.api.kind == "function":
            for pairing in pair_with(api.name, api.params, counterpart, catalogue, api.profile)[:1]:
                pairs = sorted(pairing.pairs, key=lambda pair: pairing.theirs.index(pair.theirs))
                passed = (f"{pair.theirs.name}=" * (not pair.theirs.is_required) + pair.ours.name for pair in pairs)
                yield f"{counterpart.name.replace('numpy.', 'np.')}({', '.join(passed)})"


def _scipy_distributions(api: ExportedApi) -> Iterator[str]:
    """SciPy shortens names, as in `invgamma` and `weibull_min`. It takes shapes first, and a rate as its inverse."""
    names = [param.name for param in api.params if param.name != api.profile.trailing_name and not param.stars]
    placed = [f"{name}={name}" for name in names if name in ("loc", "scale")]
    shapes = [name for name in names if name not in ("loc", "scale")]
    forms = [[*shapes, *placed]]
    if "rate" in shapes and "scale" not in names:
        forms.append([*(name for name in shapes if name != "rate"), *placed, "scale=1 / rate"])
    for name in sorted(library("scipy").members("scipy.stats"), key=len, reverse=True):
        if name.islower() and re.search(".*".join(name.partition("_")[0]), key_of(api.name)):
            yield from (f"scipy.stats.{name}({', '.join(form)})" for form in forms)
