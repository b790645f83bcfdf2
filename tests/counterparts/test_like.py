import pytest


@pytest.mark.parametrize(
    ("api", "like", "params"),
    [
        ("paddle.contains", "torch.isin", "x, test_elements, assume_unique=False, invert=False, name=None"),
        ("paddle.Tensor.part", "torch.narrow", "axis, start, length, name=None"),
        ("paddle.leg", "np.hypot", "x, y, name=None"),
        ("paddle.nn.functional.bend", "torch.nn.functional.celu", "x, alpha=1.0, name=None"),
        ("paddle.optimizer.lr.Steps", "torch.optim.lr_scheduler.StepLR", "learning_rate, step_size, gamma=0.1"),
        ("paddle.leg(x, side)", "torch.hypot", "x, side)"),  # what the author wrote stands
    ],
)
def test_a_new_rfc_starts_from_its_counterpart(api, like, params, run_cli, tmp_path, lint_text):
    assert run_cli("new", api, "--like", like, "--author", "Ann")[0] == 0
    (file,) = tmp_path.glob("*.md")
    text, like = file.read_text("utf-8"), like.replace("np.", "numpy.")
    assert f"`{api.partition('(')[0]}({params}" in text
    assert f"\n{like}(" in text.partition("Survey")[2].partition("Comparison")[0]
    assert f'```toml\ncounterpart = "{like}"\n' in text
    rules = {found.rule for found in lint_text(text, file.name)}
    assert not rules & {"param-convention", "param-foreign", "api-prior-art", "api-left-out"}


@pytest.mark.parametrize(
    ("like", "cause"),
    [("torch.hypoot", "did you mean `hypot`"), ("jax.hypot", "torch, numpy, scipy"), ("torch.nn.ReLU", "a class")],
)
def test_a_wrong_counterpart_is_refused(like, cause, run_cli, tmp_path):
    status, _, err = run_cli("new", "paddle.leg", "--like", like)
    assert status == 2 and cause in err and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("api", "like", "call"),
    [
        ("paddle.optimizer.Factored", "torch.optim.Adafactor", "Factored(parameters=[weight])"),
        ("paddle.fused", "torch.addcmul", "fused(x, tensor1, tensor2)"),
    ],
)
def test_the_first_example_passes_each_argument_once_and_tensors_as_tensors(api, like, call, run_cli, tmp_path):
    assert run_cli("new", api, "--like", like, "--author", "Ann")[0] == 0
    assert call in next(tmp_path.glob("*.md")).read_text("utf-8")
