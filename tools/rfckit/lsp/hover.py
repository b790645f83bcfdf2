"""An API's signature, and a parameter's precedent, for the word under the pointer."""

from collections.abc import Iterator

from lsprotocol import types

from rfckit.api.model import Api
from rfckit.counterparts.advice import Usage, advise
from rfckit.findings import Text
from rfckit.lsp.cursor import full_name, open_call, word_at
from rfckit.lsp.rename import parameter_at
from rfckit.lsp.view import View
from rfckit.reports.markup import fenced, prose
from rfckit.rules.registry import Context
from rfckit.signatures.printing import printed

_EXAMPLES = 3


def hover(view: View, params: types.HoverParams) -> types.Hover | None:
    word, dotted = word_at(view.source.text, view.ranges.offset_of(params.position))
    if not word.text or (rfc := view.rfc()) is None:
        return None
    if parameter_at(view, rfc, word.span.start):
        owners = (each.api for each in rfc.proposal.signatures if word.text in each.param_names and "." in each.api)
        paragraphs = list(_precedent(word.text, next(owners, next(iter(rfc.proposal.names), None)), rfc, view))
    elif (
        (call := open_call(view.source.text, word.span.start))
        and word.text == dotted
        and _takes(full_name(call.name, view.context), word.text, rfc)
    ):
        paragraphs = list(_precedent(word.text, full_name(call.name, view.context), rfc, view))
    else:
        paragraphs = list(_signatures(full_name(dotted, view.context), rfc, view))
    contents = types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(paragraphs))
    return types.Hover(contents, view.ranges.range_of(word.span)) if paragraphs else None


def signature_line(name: str, api: Api) -> str:
    return f"{name}({'...' if api.params is None else printed(api.params)})"


def _takes(name: str, keyword: str, rfc: Context) -> bool:
    api = rfc.catalogue.find(name)
    return api is not None and (keyword in api.param_names or keyword in api.aliases)


def _signatures(name: str, rfc: Context, view: View) -> Iterator[str]:
    """As the package has it and as the RFC proposes it: an RFC may change an API that exists."""
    index = rfc.catalogue.index
    if api := rfc.catalogue.find(name):
        yield fenced(signature_line(name, api), "python")
        notes = [Text(f"In {index.package} {index.version}.", f"见于 {index.package} {index.version}。")]
        if aliases := ", ".join(f"`{alias}` → `{param}`" for alias, param in api.aliases.items()):
            notes.append(Text(f"It also accepts {aliases}.", f"还接受别名 {aliases}。"))
        if api.deprecated is not None:
            notes.append(Text(f"Deprecated. {api.deprecated}", f"已弃用。{api.deprecated}"))
        yield prose(" ".join(map(view.say, notes)))
    if signature := next((each for each in rfc.proposal.proposes if each.api == name), None):
        yield fenced(f"{name}({printed(signature.params)})", "python")
        yield view.say(Text("As this RFC proposes it.", "本 RFC 提议的签名。"))


def _precedent(name: str, near: str | None, rfc: Context, view: View) -> Iterator[str]:
    advice = advise(name, near, rfc.names.precedent)

    def described(usage: Usage) -> str:
        count, package = len(usage.users), advice.package
        text = Text(
            f"`{usage.name}`: used by {count} of the APIs in {package}",
            f"`{usage.name}`：{package} 中有 {count} 个 API 使用",
        )
        if advice.near and usage.neighbours:
            nearby, total = len(usage.neighbours), len(advice.near.apis)
            text = Text(
                f"{text.en}, and by {nearby} of the {total} nearest", f"{text.zh}，最相近的 {total} 个中有 {nearby} 个"
            )
        if examples := [f"`{each}`" for each in (usage.neighbours or sorted(usage.users, key=len))[:_EXAMPLES]]:
            text = Text(f"{text.en}, such as {', '.join(examples)}", f"{text.zh}，如 {'、'.join(examples)}")
        return prose(view.say(text))

    yield described(advice.asked)
    if better := advice.preferred:
        yield prose(view.say(Text(f"Related APIs say `{better}` here.", f"相关 API 在此处使用 `{better}`。")))
    if related := [f"- {described(usage)}" for usage in advice.alternatives[:_EXAMPLES]]:
        yield "\n".join([view.say(Text("Related names:", "相关的名称：")), *related])
