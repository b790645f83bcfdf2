"""How settings, flags and suppressions name rules: in full, or a whole family at once."""

from rfckit.language import Text
from rfckit.rules.registry import Rule, all_rules


def is_named(rule: Rule, name: str) -> bool:
    return name in (rule.name, rule.family, f"{rule.family}-")


def rules_named(name: str) -> list[Rule]:
    return [rule for rule in all_rules().values() if is_named(rule, name)]


def nearest_rule_name(name: str) -> str | None:
    import difflib

    known = [*all_rules(), *{rule.family for rule in all_rules().values()}]
    return next(iter(difflib.get_close_matches(name.lower(), known, n=1)), None)


def explain_unknown_rule(name: str) -> Text:
    if nearest := nearest_rule_name(name):
        return Text(f"unknown rule `{name}`; did you mean `{nearest}`?", f"未知的规则 `{name}`；是否应为 `{nearest}`？")
    return Text(
        f"unknown rule `{name}`; `rfckit rules` lists them", f"未知的规则 `{name}`；`rfckit rules` 可列出所有规则"
    )
