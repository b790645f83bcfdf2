import textwrap

import pytest

MAY_2020 = """\
# 一个双塔模型
epochs: 2
device: cpu
workspace: "paddlerec.models.match.towers"
dataset:
- name: clicks  # 点击
  data_path: "{workspace}/data/train"
  data_converter: "{workspace}/reader.py"
hyper_parameters:
  optimizer:
    class: sgd
    learning_rate: 0.05  # 学习率
    strategy: async
  WIDTH: 64
  checkpoint_name: "step_{n}"
  fc_sizes: [32, 16]
  fc_acts: ['relu', 'tanh']
executor:
- name: fit
  model: "{workspace}/model.py"
  dataset_name: clicks
"""
RELEASE_1_8 = """\
workspace: models/towers
dataset:
- name: clicks
mode: [first]
runner:
- name: first
  device: GPU
  phases: [fit]
phase:
- name: fit
  dataset_name: clicks
"""
RELEASE_2 = """\
runner:
  train_data_dir: data/train
  test_data_dir: ../../downloaded/test
  train_reader_path: click_reader
  model_save_path: output
hyper_parameters:
  optimizer:
    class: AdamW
    weight_decay: 0.01
    lr_scheduler:
      class: CosineAnnealingDecay
      T_max: 10
"""
PLANTED = [
    (MAY_2020, "class: sgd", "class: adagard", "config-unknown-class", "adagard", "Adagrad"),
    (MAY_2020, "learning_rate:", "leaning_rate:", "config-unknown-parameter", "leaning_rate", "learning_rate"),
    (MAY_2020, "learning_rate:", "lr:", "config-unknown-parameter", "lr", "learning_rate"),
    (MAY_2020, "strategy: async", "beta1: 0.9", "config-unknown-parameter", "beta1", None),
    (MAY_2020, "strategy:", "stratgy:", "config-unknown-parameter", "stratgy", "strategy"),
    (MAY_2020, "class:", "clas:", "config-unknown-parameter", "clas", "class"),
    (MAY_2020, "strategy: async", "gamma: 0.5", "config-model-parameter", "gamma", None),
    (MAY_2020, "0.05", "1e-3", "config-number-is-string", "1e-3", "1.0e-3"),
    (MAY_2020, "0.05", "2.5E3", "config-number-is-string", "2.5E3", "2.5E+3"),
    (MAY_2020, "0.05", "'0.05'", "config-number-is-string", "0.05", None),
    (MAY_2020, "epochs: 2", "epochs: 2\nepochs: 3", "config-duplicate-key", "epochs", None),
    (MAY_2020, "cpu", "cuda:1", "config-unknown-device", "cuda:1", "gpu:1"),
    (MAY_2020, "cpu", "tpu", "config-unknown-device", "tpu", None),
    (MAY_2020, "dataset_name: clicks", "dataset_name: click", "config-unknown-name", "click", "clicks"),
    (MAY_2020, "{workspace}/model", "{work_space}/model", "config-unknown-placeholder", "work_space", "workspace"),
    (MAY_2020, "{workspace}/model", "{home}/model", "config-unknown-placeholder", "home", None),
    (MAY_2020, "[32, 16]", "[32, 16, 8]", "config-layer-count", "fc_acts", None),
    (MAY_2020, "'tanh'", "'sigmod'", "config-unknown-activation", "sigmod", "sigmoid"),
    (MAY_2020, "'tanh'", "'conv2d'", "config-unknown-activation", "conv2d", None),
    (RELEASE_1_8, "phases: [fit]", "phases: score", "config-unknown-name", "score", None),
    (RELEASE_1_8, "mode: [first]", "mode: frist", "config-unknown-name", "frist", "first"),
    (RELEASE_1_8, "GPU", "gup", "config-unknown-device", "gup", "gpu"),
    (RELEASE_2, "T_max", "t_max", "config-unknown-parameter", "t_max", "T_max"),
    (RELEASE_2, "T_max", "gamma", "config-unknown-parameter", "gamma", None),
    (RELEASE_2, "ingDecay", "ingDecy", "config-unknown-class", "CosineAnnealingDecy", "CosineAnnealingDecay"),
]


@pytest.fixture
def check(lint_text):
    def check(text, name="config.yaml"):
        findings = [each for each in lint_text(text, name) if each.rule.startswith("config-")]
        assert all(each.found in (None, each.source[each.span]) for each in findings)
        return [(each.rule, each.found, each.suggestion) for each in findings]

    return check


def fenced(text):
    return "# Towers\n\n" + textwrap.indent(f"```yaml\n{text}```\n", "> ", lambda line: True)


@pytest.mark.parametrize("text", [MAY_2020, RELEASE_1_8, RELEASE_2])
def test_each_layout_is_clean(check, text):
    assert check(text) == []


@pytest.mark.parametrize(("text", "old", "new", "rule", "found", "meant"), PLANTED, ids=[each[2] for each in PLANTED])
def test_a_planted_fault_is_found_however_the_config_is_saved(check, text, old, new, rule, found, meant):
    faulty, expected = text.replace(old, new), [(rule, found, meant)]
    assert check(faulty) == expected
    assert check("\ufeff" + faulty.rstrip().replace("\n", "\r\n"), "配置.YML") == expected
    assert check(faulty.replace(": ", ":\t").replace("  #", "\xa0#")) == expected
    assert check(fenced(faulty), "rfc.md") == expected
    assert check(".. code-block:: yaml\n\n" + textwrap.indent(faulty, "   "), "page.rst") == expected


def test_a_fix_keeps_every_other_byte(run_cli, tmp_path):
    good = ("\ufeff" + MAY_2020.replace("0.05", "1.0e-3").replace("\n", "\r\n")).encode()
    (tmp_path / "config.yaml").write_bytes(good.replace(b"learning_rate: 1.0e-3", b"lr: 1e-3"))
    assert run_cli("lint", "--fix", "config.yaml")[0] == 0
    assert (tmp_path / "config.yaml").read_bytes() == good


def test_no_fix_makes_a_duplicate_key(lint_text):
    [finding] = lint_text(MAY_2020.replace("strategy: async", "lr: 0.1"), "config.yaml")
    assert (finding.found, finding.fix) == ("lr", None)


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        ("    strategy", "\tstrategy", "not tabs", 13),
        ("    strategy: ", "    strategy：", "full-width colon", 13),
        ('"{workspace}/model.py"', "{workspace}/model.py", "quote a value", 20),
        ("[32, 16]", "[32，16，8, 4]", "full-width comma", 16),
    ],
)
def test_invalid_yaml_is_reported_with_its_cause(lint_text, old, new, cause, line):
    [finding] = lint_text(MAY_2020.replace(old, new), "config.yaml")
    assert (finding.rule, finding.source.position(finding.span.start).line) == ("config-syntax", line)
    assert cause in finding.message.en


@pytest.mark.parametrize(
    "text",
    [
        "",
        "on: push\non: pull\ndevice: tpu\nrate: 1e-3\n",
        "runner: {os: linux}\nworkspace: '{home}'\n",
        "optimizer: {class: mine, lr: 1e-3}\n",
        "jobs:\n  hyper_parameters: {optimizer: {class: mine}}\n",
        "{{ a template }}: [\n",
        "- hyper_parameters\n",
    ],
)
def test_other_yaml_is_left_alone(check, text):
    assert check(text) == []


def test_a_fence_may_show_only_a_part(check):
    part = 'hyper_parameters: {fc_sizes: [8]}\nphase:\n- model: "{workspace}/model.py"\n  dataset_name: clicks\n'
    assert check(fenced(part), "rfc.md") == []
    assert check(fenced("hyper_parameters:\n  a: 1\n  ...\n  b: 2\n"), "rfc.md") == []
    assert [rule for rule, _, _ in check(part)] == ["config-unknown-placeholder", "config-unknown-name"]


def test_a_fault_behind_an_alias_is_reported_once(check):
    text = (
        "hyper_parameters:\n  optimizer: &o {class: sgd, lr: 0.1}\n  meta_optimizer: {<<: *o}\n  base_optimizer: *o\n"
    )
    assert check(text) == [("config-unknown-parameter", "lr", "learning_rate")]


def test_a_scheduler_that_the_rfc_proposes_counts(check):
    rfc = "# paddle.optimizer.lr.ZigZag\n\n`paddle.optimizer.lr.ZigZag(learning_rate, period)`\n\n```yaml\n{}```\n"
    config = RELEASE_2.replace("CosineAnnealingDecay", "ZigZag").replace("T_max", "peroid")
    assert check(rfc.format(config), "rfc.md") == [("config-unknown-parameter", "peroid", "period")]


def test_a_key_that_the_model_reads_is_accepted(check, tmp_path):
    config = RELEASE_2.replace("weight_decay", "warmth").replace("click_reader", "dygraph_model")
    assert check(config) == [("config-unknown-parameter", "warmth", None)]
    (tmp_path / "dygraph_model.py").write_text('config.get("hyper_parameters.optimizer.warmth")\n')
    assert check(config) == []


def test_paths_are_checked_once_the_workspace_and_its_data_are_present(check, tmp_path):
    workspace = tmp_path / "models/match/towers"
    workspace.mkdir(parents=True)
    (workspace / "model.py").touch()

    def missing():
        return [found for _, found, _ in check(MAY_2020, "models/match/towers/config.yaml")]

    assert missing() == ["{workspace}/reader.py"]
    (workspace / "reader.py").touch()
    (workspace / "data/test").mkdir(parents=True)
    assert missing() == ["{workspace}/data/train"]


def test_paths_of_the_2x_layout_start_at_the_config(check, tmp_path):
    (tmp_path / "static_model.py").touch()
    (tmp_path / "data/train").mkdir(parents=True)
    assert check(RELEASE_2) == [("config-missing-path", "click_reader", None)]


def test_no_safe_fix_changes_a_hash_a_label_or_a_numbered_name(lint_text):
    text = (
        "runner:\n  - {name: a, phases: [train_phase3], run_id: 1e5, commit: 12e45678, build: 12e45678, steps: 1e5}\n"
        "phase:\n  - name: train_phase2\nhyper_parameters:\n  tag: 3e10\n  decay: 1e-3\n"
    )
    fixes = [(finding.found, bool(finding.fix and finding.fix.safe)) for finding in lint_text(text, "config.yaml")]
    assert fixes == [("train_phase3", False), ("1e5", False), ("1e-3", True)]


@pytest.mark.parametrize(
    ("defined", "written", "safe"),
    [
        ("data_train", "data_trian", True),
        ("data_text", "data_test", False),
        ("data_text", "data_texts", False),
        ("data_a", "data_b", False),
    ],
)
def test_only_a_name_that_can_mean_nothing_else_is_fixed_safely(lint_text, defined, written, safe):
    text = f"dataset:\n- name: {defined}\nphase:\n- name: train\n  dataset_name: {written}\n"
    assert [each.fix.safe for each in lint_text(text, "config.yaml")] == [safe]
    assert [each.fix.safe for each in lint_text(f"This fails:\n\n```yaml\n{text}```\n")] == [False]
