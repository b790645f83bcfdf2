import json

from rfckit.rules.registry import all_rules


def test_lists_every_rule_or_one_family(run_cli):
    assert [line.split()[0] for line in run_cli("rules")[1].splitlines()] == list(all_rules())
    assert {rule["family"] for rule in json.loads(run_cli("rules", "code", "--format", "json")[1])["rules"]} == {"code"}


def test_explains_a_rule(run_cli):
    status, out, _ = run_cli("rules", "markup-heading-broken")
    assert status == 0
    assert "Reported:\n\n~~~markdown\n##Background\n~~~" in out


def test_suggests_a_name(run_cli):
    status, _, err = run_cli("rules", "template-to-do")
    assert status == 2
    assert "did you mean `template-todo`?" in err
