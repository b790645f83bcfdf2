"""Starts an RFC from the API's counterpart in PyTorch, NumPy or SciPy."""

from rfckit.api.catalogue import Missing
from rfckit.api.precedent import Precedent
from rfckit.counterparts.finding import Counterpart, counterpart_named, is_same_sort
from rfckit.counterparts.libraries import LIBRARIES, full_name, library_of, release_of
from rfckit.counterparts.translation import translated
from rfckit.errors import RfckitError
from rfckit.findings import Language, Text
from rfckit.language import localized
from rfckit.scaffold.family import Family
from rfckit.signatures.printing import printed
from rfckit.spelling import closest


def counterpart_to_follow(like: str, api: str) -> Counterpart:
    name, counterpart = full_name(like), counterpart_named(like)
    if name is None:
        raise RfckitError(
            f"--like takes a dotted name in {', '.join(LIBRARIES)}, such as torch.hypot, not `{like}`",
            f"--like 需要 {'、'.join(LIBRARIES)} 中的完整名字，例如 torch.hypot，而不是 `{like}`",
        )
    if counterpart is None or counterpart.api.params is None:
        missing = library_of(name).resolve(name)
        meant = isinstance(missing, Missing) and closest(missing.attribute, library_of(name).members(missing.container))
        advice = localized(f"; did you mean `{meant}`?", f"；是否应为 `{meant}`？") if meant else ""
        raise RfckitError(
            f"the index of {release_of(name)} has no signature for `{like}`{advice}",
            f"{release_of(name)} 的索引中没有 `{like}` 的签名{advice}",
        )
    if not is_same_sort(api.rstrip("_"), name.rstrip("_")):
        raise RfckitError(
            f"`{api}` cannot follow `{like}`: one is a class, and the other a function",
            f"`{api}` 无法参照 `{like}`：一个是类，另一个是函数",
        )
    return counterpart


def subject_like(plain: Family, counterpart: Counterpart) -> str:
    """The API's name with the counterpart's parameters. `plain` is what would be proposed without a counterpart."""
    main, profile = plain.main, plain.profile
    params = list(translated(main.name, counterpart, Precedent(plain.catalogue, profile, [main.name])).values())
    if main.name.startswith(f"{profile.receiver}.") or counterpart.name.startswith("torch.nn.init."):
        params = params[1:]  # the tensor that a method or an initializer is applied to
    if main.kind == "scheduler" and main.params[0].name not in (param.name for param in params):
        params.insert(0, main.params[0])  # PyTorch's reads the learning rate from its optimizer
    params = [param for param in params if param.name != profile.trailing_name]
    params += (param for param in main.params if param.name == profile.trailing_name)
    return f"{main.name}({printed(sorted(params, key=lambda param: not param.is_required))})"


def survey(counterpart: Counterpart, language: Language) -> str:
    release = release_of(counterpart.name)
    forms = "\n".join(f"{counterpart.name}({printed(form)})" for form in counterpart.api.forms)
    text = Text(f"{release} has `{counterpart.name}`:", f"{release} 提供了 `{counterpart.name}`：")
    return f"{text.in_language(language)}\n\n```text\n{forms}\n```"
