"""The precedent for a name, for `rfckit names`."""

import json
from collections.abc import Iterator

from rfckit.counterparts.advice import Advice, Usage
from rfckit.reports.terminal import harmless

_EXAMPLES = 3


def as_json(advice: Advice) -> str:
    near = advice.near and {"module": advice.near.module, "apis": len(advice.near.apis)}
    alternatives = [usage._asdict() for usage in advice.alternatives]
    record = advice.asked._asdict() | {"near": near, "preferred": advice.preferred, "alternatives": alternatives}
    return json.dumps(record, ensure_ascii=False, indent=2)


def as_text(advice: Advice) -> str:
    lines = list(_lines(advice.asked, advice))
    if advice.preferred:
        lines += ["", f"The linter asks for `{advice.preferred}` here."]
        lines += [f"    {advice.reason.en}"] if advice.reason else []
    if advice.alternatives:
        lines += [
            "",
            "Related names:",
            *(f"  {line}" for usage in advice.alternatives for line in _lines(usage, advice)),
        ]
    return "\n".join(map(harmless, lines))


def _lines(usage: Usage, advice: Advice) -> Iterator[str]:
    everywhere = f"{len(usage.users)} of the APIs in {advice.package}"
    yield (
        f"{advice.near.usage(usage.name).en}, and {everywhere}"
        if advice.near
        else f"{usage.name}: used by {everywhere}"
    )
    if examples := (usage.neighbours or sorted(usage.users, key=len))[:_EXAMPLES]:
        yield f"    such as {', '.join(examples)}"
