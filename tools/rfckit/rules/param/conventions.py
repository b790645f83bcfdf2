"""Names against the precedent of the APIs that exist."""

from collections.abc import Iterator
from itertools import chain

from rfckit.analysis.model import Signature
from rfckit.analysis.names.collect import mirrored_function, repeats_receiver
from rfckit.analysis.rfc.naming import in_package, is_method
from rfckit.api.precedent import Neighbourhood
from rfckit.counterparts.naming import Question, preferred_name
from rfckit.documents.source import Edit, Span
from rfckit.findings import Fix, Problem, Text
from rfckit.rules.registry import Context, rule
from rfckit.signatures.parameter import Parameter
from rfckit.spelling import is_class_name


def _new_params(context: Context) -> Iterator[tuple[str, list[str], int, Parameter]]:
    """Each with its API, its siblings and its position in the function. Misspelt ones are another rule's."""
    proposal = context.proposal
    corrections = {each.found for each in context.names.dissent if each.kind in ("misspelt", "name")}
    operators = [each for each in proposal.signatures if each.form == "operator"]
    for signature in proposal.proposes or operators[: bool(proposal.names)]:
        is_ours = signature.form == "operator" or in_package(signature.api, context.project.profile)
        if is_ours and signature.form != "sketch" and signature not in proposal.implementation:
            siblings = signature.param_names
            for position, param in enumerate(signature.params, _first_position(signature, context)):
                if param.name not in corrections and not param.stars:
                    yield signature.api, siblings, position, param


def _renaming(name: str, better: str, context: Context) -> Fix:
    """Of `name` and its misspellings. Made once, since each signature that has it gives a finding with all edits."""
    if (name, better) not in (made := context.once(_renamings)):
        spellings = [name, *(wrong for wrong, right in context.names.corrections.items() if right == name)]
        spans = sorted(span for spelling in spellings for span in context.names.places(spelling))
        made[name, better] = Fix(tuple(Edit(span, better) for span in spans), safe=False)
    return made[name, better]


def _renamings(context: Context) -> dict[tuple[str, str], Fix]:
    return {}


def _first_position(signature: Signature, context: Context) -> int:
    """A method's first parameter is its function's second."""
    if not is_method(signature.api, context.project.profile):
        return 0
    function = mirrored_function(signature, context.proposal, context.project.profile)
    return 0 if function and repeats_receiver(signature, function) else 1


@rule("warning")
def param_convention(context: Context) -> Iterator[Problem]:
    """A parameter has a name for which related APIs use another.

    Users guess names from the APIs they know. An entry of the naming guide counts only where the package bears it out,
    both as a whole and around the proposed API: `input` is wrong in `paddle` and right in a loss. If the RFC cites
    PyTorch, NumPy or SciPy, the nearest APIs with a namesake there also show what the package calls their parameters,
    and the tensor that is operated on is `x`. `rfckit names` shows the evidence.

    The fix renames the parameter throughout the RFC, and is unsafe.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, dim=None, name=None)`
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`
    ~~~
    """
    for span, (name, better, evidence) in context.once(preferences).items():
        message = Text(f"related APIs say `{better}`, not `{name}`", f"相关 API 使用 `{better}`，而不是 `{name}`")
        yield Problem(span, message, name, better, evidence, _renaming(name, better, context))


def preferences(context: Context) -> dict[Span, tuple[str, str, Text | None]]:
    """For each parameter that should have another name: its own, that one, and the evidence."""
    names, found = context.names, {}
    for api, siblings, position, param in _new_params(context):
        is_tensor = _is_their_tensor(param, context) if position == 0 else None
        question = Question(param.name, position, api, siblings, is_tensor)
        if better := preferred_name(question, names.quoted.libraries, names.precedent):
            found[param.span] = param.name, *better
    return found


def _is_their_tensor(param: Parameter, context: Context) -> bool | None:
    """Whether the RFC gives it the type of a tensor. None if it gives no type, or no counterpart starts with it."""
    quoted = context.names.quoted
    forms = [signature.params for signature in (*quoted.signatures, *context.proposal.foreign_signatures)]
    forms += [
        form for found in chain(*quoted.counterparts.values()) for form in (*found.api.forms, *found.api.documented)
    ]
    entries = (entry for listed in context.proposal.parameter_lists for entry in listed.entries)
    texts = [
        param.annotation or "",
        *(entry.description.text[:20] for entry in entries if entry.name.text == param.name),
    ]
    if "tensor" in " ".join(texts).lower():
        return any(form and form[0].name == param.name for form in forms) or None
    return False if context.vocabulary.regex(r"\b<parameters.types>\b").search(" ".join(texts)) else None


@rule("warning")
def param_case(context: Context) -> Iterator[Problem]:
    """A parameter has capital letters, and the API's neighbours have none like it.

    `T_0` is fine among schedulers, which have `T_max`.

    ~~~markdown bad
    # paddle.linalg.shrink

    `paddle.linalg.shrink(A, name=None)`
    ~~~

    ~~~markdown good
    # paddle.linalg.shrink

    `paddle.linalg.shrink(x, name=None)`
    ~~~
    """
    precedent = context.names.precedent
    for api, siblings, position, param in _new_params(context):
        name, span = param.name, param.span
        near = precedent.neighbourhood(api)
        if name == name.lower() or span in context.once(preferences) or _has_like(name, near):
            continue
        is_operand = position == 0 and name in ("A", "X") and not is_class_name(api)
        better = (is_operand and near.usual_operand()) or name.lower()
        fix = None if better in siblings else _renaming(name, better, context)
        message = Text(
            f"parameters are in lower case: `{better}`, not `{name}`", f"参数名应为小写：用 `{better}`，而不是 `{name}`"
        )
        yield Problem(span, message, name, better, precedent.evidence(better, api), fix)


def _has_like(name: str, near: Neighbourhood) -> bool:
    """Whether a neighbour's parameter starts with the same word. Neighbours without parameters object to nothing."""
    starts = {each.partition("_")[0] for api in near.apis for each in api.param_names}
    return name.partition("_")[0] in starts or not starts
