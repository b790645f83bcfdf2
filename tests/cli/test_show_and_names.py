import json


def test_show_prints_each_signature_and_goes_on_past_a_bad_file(run_cli, tmp_path):
    (tmp_path / "a.md").write_bytes("# 设计".encode("gbk"))
    (tmp_path / "b.md").write_text("# paddle.spread\n\n`paddle.spread(x, axis=0)`\n")
    status, out, err = run_cli("show", "--format", "json")
    assert json.loads(out)["documents"][0]["proposes"] == [
        {"name": "paddle.spread", "params": ["x", "axis"], "line": 3}
    ]
    assert (status, "a.md:1: not UTF-8" in err) == (2, True)
    assert run_cli("show", "b.md")[1] == "b.md\n  paddle.spread(x, axis=0)  (line 3)\n"


def test_names_gives_the_linters_advice_with_its_counts(run_cli):
    status, out, _ = run_cli("names", "lr", "--near", "paddle.optimizer.lr")
    assert status == 0
    assert "lr: used by 0 of 18 classes in paddle.optimizer.lr" in out
    assert "The linter asks for `learning_rate` here." in out


def test_names_knows_that_precedent_is_local(run_cli):
    def preferred(near):
        return json.loads(run_cli("names", "input", "--near", near, "--format", "json")[1])["preferred"]

    assert [preferred("paddle.spread"), preferred("paddle.nn.functional.tilt_loss")] == ["x", None]
