"""The name under which a proposed API was released, which may be in another module or letter case."""

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.existing.age import age_of
from rfckit.analysis.existing.clauses import clause_around
from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.signatures.diff import counterparts
from rfckit.spelling import is_class_name, key_of, last_part, module_of, words_of


def released_name(name: str, analysis: Analysis, catalogue: Catalogue) -> str | None:
    """`name` if the package has it, the one name that it surely got in its place, or None.

    `paddle.distribution.chi2` gives `paddle.distribution.Chi2`, and `paddle.ormqr` gives `paddle.linalg.ormqr`. But
    `paddle.sparse.concat` gives None, since `paddle.concat` is another API.
    """
    if catalogue.find(name):
        return name
    if age_of(analysis, catalogue) == "current":  # a release cannot have renamed what was proposed after it
        return name if catalogue.exists(name) else None
    namesakes = [
        api
        for api in catalogue.named(key_of(name))
        if api.name.endswith("_") == name.endswith("_")  # which marks the in-place form, another API
        and not api.name.startswith(analysis.project.profile.no_precedent)
        and api.name not in analysis.proposal.names
        and not _cites_as_existing(analysis, api.name)
        and _takes_the_same(name, api, analysis)
    ]
    in_place = [api for api in namesakes if _home(api.name, analysis) == _home(name, analysis)]
    # A module or a constant of that very name is better evidence than a namesake in another module.
    moved = [] if catalogue.exists(name) else [api for api in namesakes if _has_moved(name, api, analysis, catalogue)]
    for found in (in_place, [api for api in moved if api.public], moved):
        if found:
            return found[0].name if len(found) == 1 else None
    return name if catalogue.exists(name) else None


def _home(name: str, analysis: Analysis) -> list[str]:
    """The parts of the name's module, without those that only say that it is on trial."""
    staging = analysis.project.profile.vocabulary.words("shipping.staging")
    return [part for part in module_of(name).split(".") if part not in staging]


def _cites_as_existing(analysis: Analysis, name: str) -> bool:
    """Whether the RFC knows `name` as an API that the package already has, and so means another by its own."""
    regex = analysis.project.profile.vocabulary.regex
    for mention in (each for each in analysis.proposal.mentions if each.name.text == name and not each.in_code):
        before, after = clause_around(mention.name.span, analysis.source.text)
        is_there = mention.role == "status" and not regex("(?i)<existing.lacks>").search(before + after)
        if is_there or regex(r"(?i)<existing.existing>[\s`*]*\0|<shipping.alias>").search(f"{before}\0{after}"):
            return True
    return False


def _takes_the_same(name: str, api: Api, analysis: Analysis) -> bool:
    """False if both sides have a signature, and `api` lacks most of the proposed parameters."""
    proposed = next((each.params for each in analysis.proposal.proposes if each.api == name), ())
    return api.params is None or api.is_open or 2 * len(counterparts(proposed, api.params)) >= len(proposed)


def _has_moved(name: str, api: Api, analysis: Analysis, catalogue: Catalogue) -> bool:
    """Whether `api`, which is in another module or class, is what was proposed as `name`."""
    old, new = module_of(name), module_of(api.name)
    if is_class_name(name) != is_class_name(api.name) or is_class_name(old) != (api.kind == "method"):
        return False
    if api.kind == "method":
        return last_part(old) == last_part(new) and not catalogue.exists(old)  # it is the class that lies elsewhere
    if not _is_recognised(name, api, analysis):
        return False
    if not catalogue.exists(old):
        return is_class_name(name)  # a new module of functions, such as `masked`, usually repeats familiar names
    return not _are_parallel(old, new, catalogue)


def _is_recognised(name: str, api: Api, analysis: Analysis) -> bool:
    """Whether more than a common word links `name` with its namesake `api` in another module.

    `signal.median(x, window)` is not `median(x, axis)`. Most of the proposed parameters must be there by name, but for
    the first, which may be called anything. Without signatures, only a name of several words is evidence.
    """
    is_distinctive = len(words_of(last_part(name))) > 1
    signature = next((each for each in analysis.proposal.proposes if each.api == name), None)
    proposed = [each.name for each in (signature.params if signature else ()) if each.name != "name"]
    if not proposed or not api.param_names:
        return is_distinctive and api.public
    usual = analysis.project.profile.preferred
    released = {usual.get(each, each) for each in api.param_names}
    shared = 1 + sum(usual.get(each, each) in released for each in proposed[1:])
    went_deeper = api.name.startswith(f"{module_of(name)}.")  # as from `paddle` into `paddle.linalg`
    return 2 * shared > len(proposed) and (shared > 1 or is_distinctive or went_deeper)


def _are_parallel(one: str, other: str, catalogue: Catalogue) -> bool:
    """Whether two modules each have their own versions of APIs, as `paddle` and `paddle.sparse` each have an `add`."""
    ours, theirs = ({last_part(api.name) for api in catalogue.defined_in(module)} for module in (one, other))
    return 10 * len(ours & theirs) > min(len(ours), len(theirs))
