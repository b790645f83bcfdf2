def gaps(lint_text, plan, design="", signature="paddle.spread(x, name=None)"):
    api = signature.partition("(")[0]
    text = f"# {api}\n\n## 设计方案\n\n`{signature}`\n\n{design}\n\n## 测试和验收的考量\n\n{plan}\n"
    return [finding.message.en for finding in lint_text(text) if finding.rule == "template-test-plan"]


def test_what_is_left_out_is_one_hint(lint_text):
    (message,) = gaps(lint_text, "- 动态图与静态图\n- CPU 与 GPU\n- 错误检查")
    assert "tests of each dtype, gradients, 0-D inputs;" in message


def test_the_design_may_excuse_a_test(lint_text):
    assert gaps(lint_text, "静态图、GPU、float64、异常输入", "由现有 API 组合实现，不支持 0 维输入。") == []


def test_an_api_that_takes_no_tensor_is_left_alone(lint_text):
    assert gaps(lint_text, "与公式一致。", signature="paddle.optimizer.lr.Wave(learning_rate)") == []
