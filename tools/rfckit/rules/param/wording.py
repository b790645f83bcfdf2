"""Puts the dissent of the table of names into words, and says which rule reports each."""

from collections.abc import Iterator, Sequence

from rfckit.analysis.names.collect import Form
from rfckit.analysis.names.dissent import Dissent
from rfckit.analysis.names.doubt import is_doubtful, may_be_meant
from rfckit.analysis.names.safety import is_safe_slip
from rfckit.documents.source import Edit, Span
from rfckit.findings import Fix, Problem, Related, Text
from rfckit.rules.param.conventions import preferences
from rfckit.rules.registry import Context
from rfckit.spelling import last_part

_MOST_PASSAGES = 10  # each finding carries the whole fix
# The rule is named after the kind of dissent, but for these kinds and forms of its first place.
_RULES: dict[tuple[str, Form], str] = {
    ("missing", "list"): "undocumented",
    ("default", "list"): "list-default",
    ("order", "list"): "list-order",
    ("name", "body"): "undefined",
    **{(kind, "list"): "not-in-signature" for kind in ("name", "extra")},
    **{(kind, form): "unknown-keyword" for kind in ("name", "extra") for form in ("call", "sketch")},
}
_SOURCES: dict[Form, Text] = {
    "implementation": Text("the reference implementation", "参考实现"),
    "definition": Text("the code", "代码"),
    "list": Text("the parameter list", "参数列表"),
    "operator": Text("the operator", "算子定义"),
}
# By rule and kind, or by either. A message that suggests no name says what to do.
_MESSAGES = {
    "misspelt": Text("`{found}` should be `{right}`", "`{found}` 应为 `{right}`"),
    "not-in-signature name": Text(
        "the list says `{found}` where {source} says `{right}`", "参数列表写作 `{found}`，{source}中却是 `{right}`"
    ),
    "not-in-signature": Text(
        "`{found}` is not in the signature of `{last}`; add it there, or remove this item",
        "`{last}` 的签名中没有 `{found}`，请补上或删去此项",
    ),
    "undocumented": Text(
        "the parameter list leaves out `{right}`; describe it", "参数列表中缺少 `{right}`，请补充说明"
    ),
    "unknown-keyword name": Text("`{api}` takes no `{found}`", "`{api}` 没有参数 `{found}`"),
    "unknown-keyword": Text(
        "`{api}` takes no `{found}`; remove or rename it", "`{api}` 没有参数 `{found}`，请删去或改名"
    ),
    "undefined": Text(
        "`{found}` is not a parameter, and nothing defines it; rename it", "`{found}` 不是参数，也没有定义，请改名"
    ),
    "extra": Text(
        "`{found}` is not in {source}; add it there, or remove it here", "{source}中没有 `{found}`，请补上或删去"
    ),
    "missing": Text("`{right}` is in {source}, but missing here; add it", "{source}中有 `{right}`，这里却没有，请补上"),
    "mismatch": Text("`{found}` is `{right}` in {source}", "`{found}` 在{source}中是 `{right}`"),
    "default": Text(
        "the default is `{found}` here, but `{right}` in {source}",
        "默认值在这里是 `{found}`，在{source}中却是 `{right}`",
    ),
    "order": Text(
        "the order is `{found}` here, but `{right}` in {source}; swap them",
        "这里的顺序是 `{found}`，在{source}中却是 `{right}`，请对调",
    ),
    "foreign": Text(
        "`{found}` is another framework's parameter, not this API's; rename it",
        "`{found}` 是其他框架的参数，本 API 没有，请改名",
    ),
    "leftover": Text(
        "no signature has a parameter `{found}`; rename it here, or add it there",
        "签名中没有参数 `{found}`，请改名或补到签名中",
    ),
}


def problems_of(context: Context, rule: str) -> Iterator[Problem]:
    """The dissent that the rule `param-<rule>` is a view of."""
    for dissent in (passage for whole in context.names.dissent for passage in _by_passage(whole)):
        usual = "mismatch" if dissent.kind in ("name", "stars", "extra", "missing") else dissent.kind
        if _RULES.get((dissent.kind, dissent.wrong[0].form), usual) == rule:
            yield problem_of(dissent, rule, context)._replace(doubtful=is_doubtful(dissent, context.names))


def _by_passage(dissent: Dissent) -> list[Dissent]:
    """A wrong name is also reported in each further API's own list or code, which a reviewer reads apart."""
    first, *others = dissent.wrong
    apart = {place.api: place for place in reversed(others) if place.form in ("list", "definition")}
    starts = [first, *sorted((place for api, place in apart.items() if api != first.api), key=lambda place: place.span)]
    return [
        dissent._replace(wrong=(start, *(place for place in dissent.wrong if place is not start)))
        for start in starts[: _MOST_PASSAGES if dissent.kind in ("misspelt", "name") else 1]
    ]


def problem_of(dissent: Dissent, rule: str, context: Context) -> Problem:
    kind, found, right, wrong, against, name = dissent
    spans, message = [place.span for place in wrong], _message(dissent, rule)
    note = Text(f"`{right}` here", f"这里是 `{right}`") if right else Text("not here", "这里没有")
    others = tuple(Related(place.span, note) for place in against if place.span != spans[0])
    if rule == "undocumented":  # the parameter is the thing to point at
        return Problem(against[0].span, message, right, related=(Related(spans[0], Text("the list", "参数列表")),))
    if kind == "default" and not (found and right):
        found, right = (f"{name}={value}" if value else name for value in (found, right))
    if kind == "name" and right and context.names.meant(right) == found:  # the slip is in another file
        return Problem(spans[0], message, found, related=others)
    if not (found and right and kind in ("misspelt", "name", "foreign", "leftover")):
        return Problem(spans[0], message, found, right, related=also_at(spans) + others)
    problem = renaming(found, right, spans, message, context, may_be_safe=kind in ("misspelt", "name"))
    evidence = context.names.precedent.evidence(right, wrong[0].api) if kind == "misspelt" and wrong[0].api else None
    if better := next((new for old, new, _ in context.once(preferences).values() if old == right), None):
        evidence = Text(
            f"related APIs say `{better}`; renaming `{right}` to that mends this place too",
            f"相关 API 使用 `{better}`；把 `{right}` 改为该名称时，此处会一并改正",
        )
    if problem.fix and not problem.fix.safe and may_be_meant(dissent, context.names):
        problem = problem._replace(fix=None)
    return problem._replace(evidence=evidence, related=problem.related + others)


def renaming(
    wrong: str, right: str, spans: Sequence[Span], message: Text | None, context: Context, *, may_be_safe: bool = True
) -> Problem:
    """One problem for a name that is wrong at all of `spans`, with the fix. Without a message, it is misspelt."""
    safe = may_be_safe and is_safe_slip(wrong, right, spans, context.names)
    message = message or Text(*(each.format(found=wrong, right=right) for each in _MESSAGES["misspelt"]))
    fix = Fix(tuple(Edit(span, right) for span in sorted(spans)), safe)
    return Problem(spans[0], message, wrong, right, fix=fix, related=also_at(spans))


def also_at(spans: Sequence[Span]) -> tuple[Related, ...]:
    return tuple(Related(span, Text("the same here", "这里也一样")) for span in spans[1:])


def _message(dissent: Dissent, rule: str) -> Text:
    kind, found, right, (first, *_), against, name = dissent
    other = against[0] if against else first
    source = _SOURCES.get(other.form, Text("the signature", "签名"))
    if first.api not in ("", other.api) and first.form not in ("list", "call"):
        source = Text(f"`{other.api}`", f" `{other.api}` ")
    elif first.form == other.form:
        noun = source._replace(en=source.en.removeprefix("the "))
        source = Text(f"the other {noun.en}", f"另一处{noun.zh}")
    if kind == "default":
        found, right = (f"{name}={value}" if value else name for value in (found, right))
    template = next(
        _MESSAGES[key] for key in (f"{rule} {kind}", rule.replace("mismatch", kind), kind, rule) if key in _MESSAGES
    )
    words = {"found": found, "right": right, "api": first.api, "last": last_part(first.api)}
    return Text(*(text.format(source=where, **words) for text, where in zip(template, source, strict=True)))
