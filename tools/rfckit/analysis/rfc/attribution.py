"""Which of the proposed APIs each signature stands for."""

from collections.abc import Sequence

from rfckit.analysis.model import Naming, Signature
from rfckit.analysis.rfc.naming import is_method
from rfckit.profiles import Profile
from rfckit.spelling import is_class_name, key_of, last_part


def attributed(
    signatures: Sequence[Signature], namings: Sequence[Naming], names: Sequence[str], profile: Profile
) -> list[Signature]:
    """The signatures, each with `api` the proposed name that it stands for."""

    def group(name: str) -> tuple[str, bool, bool]:
        return key_of(name), is_method(name, profile), name.endswith("_")

    overruled = {each.dotted: each.overruled_by for each in namings if each.overruled_by}
    groups: dict[tuple[str, bool, bool], list[str]] = {}
    for name in names:
        groups.setdefault(group(name), []).append(name)
    written = (overruled.get(each.api, each.api) for each in signatures)
    return [
        signature._replace(api=_meant(name, groups.get(group(name), [])))
        for signature, name in zip(signatures, written, strict=True)
    ]


def _meant(name: str, alike: Sequence[str]) -> str:
    if name in alike:
        return name
    matches = [each for each in alike if f".{each}".endswith(f".{name}")]
    # `class Poisson` for `paddle.distribution.poisson`, but not a layer for its function.
    recased = (each for each in alike if last_part(each).lower() == name.lower())
    matches += [each for each in recased if len(alike) == 1 or is_class_name(each) == is_class_name(name)]
    return matches[0] if matches else name
