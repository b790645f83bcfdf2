"""List the rules, or those of one family, or explain one rule.

Example:
  rfckit rules markup-link-dead
"""

import argparse
import json

from rfckit.errors import RfckitError
from rfckit.linting.manual import rule_page, rule_summary
from rfckit.rules.registry import all_rules
from rfckit.rules.selectors import explain_unknown_rule, rules_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a rule, or a family such as `param`")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="of the output (default: text)")


def run(options: argparse.Namespace) -> int:
    rules = list(all_rules().values()) if options.name is None else rules_named(options.name)
    if not rules:
        raise RfckitError(*explain_unknown_rule(options.name))
    if options.format == "json":
        fields = ("name", "family", "severity", "kinds", "summary", "documentation")
        listed = [{field: getattr(rule, field) for field in fields} for rule in rules]
        print(json.dumps({"rules": listed}, ensure_ascii=False, indent=2))
    elif options.name in all_rules():
        print(rule_page(rules[0], options.lang), end="")
    else:
        width = max(len(rule.name) for rule in rules)
        for rule in rules:
            print(f"{rule.name:{width}}  {rule.severity:7}  {rule_summary(rule, options.lang)}")
    return 0
