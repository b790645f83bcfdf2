"""The precedent for a name, for `rfckit names`."""

import json
from collections.abc import Iterator

from rfckit.counterparts.advice import Advice, Usage
from rfckit.language import Language, Text
from rfckit.reports.terminal import harmless

_EXAMPLES = 3


def as_json(advice: Advice) -> str:
    near = advice.near and {"module": advice.near.module, "apis": len(advice.near.apis)}
    alternatives = [usage._asdict() for usage in advice.alternatives]
    record = advice.asked._asdict() | {"near": near, "preferred": advice.preferred, "alternatives": alternatives}
    return json.dumps(record, ensure_ascii=False, indent=2)


def as_text(advice: Advice, language: Language) -> str:
    lines = list(_lines(advice.asked, advice, language))
    if advice.preferred:
        asked = Text(f"The linter asks for `{advice.preferred}` here.", f"lint 要求此处使用 `{advice.preferred}`。")
        lines += ["", asked.in_language(language)]
        lines += [f"    {advice.reason.in_language(language)}"] if advice.reason else []
    if advice.alternatives:
        lines += ["", Text("Related names:", "相关的名字：").in_language(language)]
        lines += [f"  {line}" for usage in advice.alternatives for line in _lines(usage, advice, language)]
    return "\n".join(map(harmless, lines))


def _lines(usage: Usage, advice: Advice, language: Language) -> Iterator[str]:
    count, package = len(usage.users), advice.package
    everywhere = Text(f"{count} of the APIs in {package}", f"{package} 中共有 {count} 个 API")
    if advice.near:
        nearby = advice.near.usage(usage.name)
        yield Text(f"{nearby.en}, and {everywhere.en}", f"{nearby.zh}；整个 {everywhere.zh} 使用").in_language(language)
    else:
        yield Text(f"{usage.name}: used by {everywhere.en}", f"{usage.name}：{everywhere.zh} 使用").in_language(
            language
        )
    if examples := (usage.neighbours or sorted(usage.users, key=len))[:_EXAMPLES]:
        yield Text(f"    such as {', '.join(examples)}", f"    例如 {'、'.join(examples)}").in_language(language)
