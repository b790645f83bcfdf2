import copy
import logging
from pathlib import Path

import dssm
import numpy as np
import paddle
import pytest
from dssm.__main__ import main
from dssm.model import Model
from dssm.synthetic_reader import convert

CORPUS_CONFIG = Path(__file__).parents[3] / "shared" / "corpus" / "configs" / "dssm-2020-05.yaml"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return dssm.prepare(tmp_path_factory.mktemp("工作 区"), train_lines=24, test_lines=10).parent


@pytest.fixture
def config(workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = dssm.load_config(workspace / "config.yaml")
    config["epochs"], config["dataset"][0]["batch_size"] = 2, 10
    config["epoch"] = {}
    config["hyper_parameters"]["fc_sizes"] = [8, 4]
    return config


def weights(folder):
    saved = paddle.load(f"{folder}/checkpoint.pdparams")["model"]
    return {name: value.numpy() for name, value in saved.items()}


def tower(saved, name, x):
    for layer in range(2):
        x = np.tanh(x @ saved[f"{name}.layers.{layer}.weight"] + saved[f"{name}.layers.{layer}.bias"])
    return x / np.linalg.norm(x)


def cosines(saved, line):
    query, *documents = convert(line).values()
    return np.array([tower(saved, "query_tower", query) @ tower(saved, "document_tower", one) for one in documents])


def test_it_learns_what_carries_over_to_new_data(tmp_path):
    config = dssm.load_config(dssm.prepare(tmp_path)) | {"epochs": 3}
    assert dssm.train(config)[-1].accuracy > 0.8  # chance is 0.2


def test_the_data_are_seeded_and_a_users_files_are_kept(workspace, tmp_path):
    (tmp_path / "model.py").write_text("mine")
    dssm.prepare(tmp_path, train_lines=24, test_lines=10)
    assert (tmp_path / "data/test/part-0.txt").read_text() == (workspace / "data/test/part-0.txt").read_text()
    assert (tmp_path / "model.py").read_text() == "mine"


def test_loss_and_accuracy_are_those_of_a_softmax_over_cosines(config, workspace):
    config["epoch"], config["dataset"][1]["batch_size"] = {"save_checkpoint_interval": 2}, 4
    result = dssm.train(config)[-1]
    lines = (workspace / "data/test/part-0.txt").read_text().splitlines()
    scores = np.array([cosines(weights("increment/2"), line) for line in lines])
    assert result.loss == pytest.approx(np.mean(np.log(np.exp(scores).sum(1)) - scores[:, 0]), abs=1e-5)
    assert result.accuracy == pytest.approx(np.mean(scores.argmax(1) == 0))


def test_executors_run_in_order_at_the_scheduled_rate(config):
    found = [(result.epoch, result.executor, result.learning_rate) for result in dssm.train(config)]
    assert found == [(1, "train", 0.4), (1, "infer", 0.4), (2, "train", 0.2), (2, "infer", 0.2)]


def test_batch_size_and_converter_are_honoured(config, tmp_path, monkeypatch):
    (tmp_path / "ones.py").write_text(
        "def convert(line):\n"
        "    return dict.fromkeys(['query', 'doc_pos', *(f'doc_neg_{n}' for n in range(4))], [1.0] * 1000)\n"
    )
    config["dataset"][0]["data_converter"] = "ones.py"
    steps = []
    monkeypatch.setattr(paddle.optimizer.SGD, "step", lambda self: steps.append(self))
    assert dssm.train(config)[0].loss == pytest.approx(np.log(5))  # every document looks the same
    assert len(steps) == 2 * 3  # 24 lines in batches of 10


@pytest.mark.parametrize("optimizer", ["sgd", "Adam"])
def test_a_resumed_run_ends_where_an_unbroken_one_does(config, optimizer):
    config["hyper_parameters"]["optimizer"] |= {"class": optimizer, "learning_rate": 0.05}
    config |= {"epochs": 8, "epoch": {"save_checkpoint_interval": 4}}
    unbroken = dssm.train(config)
    config["epoch"] |= {"init_model_path": "increment/4", "save_checkpoint_path": "resumed"}
    assert dssm.train(config) == unbroken[8:]
    np.testing.assert_equal(weights("resumed/8"), weights("increment/8"))
    assert [path.name for path in Path("resumed").iterdir()] == ["8"]


def test_infer_alone_measures_a_checkpoint_once(config):
    config["epoch"] = {"save_checkpoint_interval": 2}
    trained = dssm.train(config)
    config |= {"executor": config["executor"][1:], "epoch": {"init_model_path": "increment/2"}}
    assert [result[3:] for result in dssm.train(config)] == [trained[-1][3:]]


def test_the_exported_model_has_the_configs_names_and_the_trained_weights(config, workspace):
    config["epoch"] = {
        "save_checkpoint_interval": 2,
        "save_inference_interval": 2,
        "save_inference_path": "served",
        "save_inference_feed_varnames": ["doc_neg_1", "query", "doc_pos"],
        "save_inference_fetch_varnames": ["cos_sim_2.tmp_0", "cos_sim_0.tmp_0"],
    }
    dssm.train(config)
    line = (workspace / "data/test/part-0.txt").read_text().splitlines()[0]
    scores = dssm.score("served/2", **{name: [vector] for name, vector in convert(line).items()})
    wanted = cosines(weights("increment/2"), line)
    found = {name: value.item() for name, value in scores.items()}
    assert found == pytest.approx({"cos_sim_2.tmp_0": wanted[2], "cos_sim_0.tmp_0": wanted[0]}, abs=1e-5)


def test_names_what_does_not_apply(config, caplog):
    dssm.train(config)
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]
    config["hyper_parameters"]["optimizer"]["strategy"] = "async"
    config["epoch"]["trainer_class"], config["executor"][0]["thread_num"] = "cluster", 4
    dssm.train(config)
    for setting in ("strategy: async", "trainer_class: cluster", "thread_num: 4"):
        assert f"`{setting}` does not apply" in caplog.text


@pytest.mark.skipif(not CORPUS_CONFIG.exists(), reason="needs the corpus")
def test_paddlerecs_config_runs_with_only_its_workspace_changed(config, workspace):
    results = dssm.train(dssm.load_config(CORPUS_CONFIG) | {"workspace": str(workspace)})
    assert [result.epoch for result in results] == [1, 2, 3, 4]
    assert results[-1].loss < results[0].loss
    assert sorted(path.as_posix() for path in Path().glob("*/*")) == ["increment/2", "increment/4", "inference/4"]


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        ("epochs", 0, "epochs"),
        ("epoks", 1, "unknown field `epoks`"),
        ("device", "abacus", "device: abacus"),
        ("workspace", "paddlerec.models.match.dssm", "is no folder"),
        ("dataset 0 data_path", "{workspce}/data", "unknown placeholder {workspce}"),
        ("dataset 0 data_path", "nowhere", "nowhere: no data"),
        ("dataset 0 data_converter", "{workspace}/model.py", "defines no `convert`"),
        ("executor 0 dataset_name", "other", "dataset_name: other"),
        ("hyper_parameters TRIGRAM_D", 999, "part-0.txt:1: `query` has 1000 values"),
        ("hyper_parameters NEG", 5, "part-0.txt:1: no `doc_neg_4`"),
        ("hyper_parameters fc_acts", ["tanh"], "fc_sizes has 2 entries and fc_acts 1"),
        ("hyper_parameters fc_acts", ["tanh", "tahn"], "no `tahn`"),
        ("hyper_parameters optimizer class", "sdg", "must be one of"),
        ("hyper_parameters optimizer leaning_rate", 0.1, "leaning_rate"),
        ("hyper_parameters optimizer learning_rate", "1e-3", "as text"),
        ("hyper_parameters optimizer lr_scheduler T_0", 0, "T_0"),
        ("epoch init_model_path", "nowhere", "holds no checkpoint"),
        ("epoch", {"save_inference_interval": 9, "save_inference_fetch_varnames": ["x"]}, "must be among"),
        ("epoch", {"save_inference_interval": 9, "save_inference_feed_varnames": ["query"]}, "the fetches take"),
    ],
)
def test_a_wrong_setting_is_named(config, keys, value, message):
    *parents, last = [int(key) if key.isdigit() else key for key in keys.split()]
    table = config
    for key in parents:
        table = table[key]
    table[last] = value
    with pytest.raises(dssm.ConfigError, match=message):
        dssm.train(config)


def test_a_checkpoint_must_fit_and_leave_something_to_do(config):
    dssm.train(config | {"epoch": {"save_checkpoint_interval": 2}})
    config["epoch"] = {"init_model_path": "increment/2"}
    with pytest.raises(dssm.ConfigError, match="raise `epochs`"):
        dssm.train(config)
    config["hyper_parameters"]["fc_sizes"] = [8, 5]
    with pytest.raises(dssm.ConfigError, match="other sizes"):
        dssm.train(config)
    file = Path("increment/2/checkpoint.pdparams")
    for size in (1000, 0):
        file.write_bytes(file.read_bytes()[:size])
        with pytest.raises(dssm.ConfigError, match="damaged"):
            dssm.train(config)


def test_a_run_may_go_on_with_another_schedule(config):
    scheduled, constant = config["hyper_parameters"]["optimizer"], {"class": "sgd", "learning_rate": 0.1}
    rates = []
    for epochs, optimizer in enumerate([scheduled, constant, scheduled], 1):
        config["hyper_parameters"]["optimizer"] = optimizer
        start = f"increment/{epochs - 1}" if epochs > 1 else None
        config |= {"epochs": epochs, "epoch": {"save_checkpoint_interval": 1, "init_model_path": start}}
        rates.append(dssm.train(config)[0].learning_rate)
    assert rates == [0.4, 0.1, 0.4]


def test_data_saved_on_windows_read_the_same(config, workspace):
    text = (workspace / "data/train/part-0.txt").read_text()
    Path("windows.txt").write_bytes(("\ufeff" + text.replace("\n", "\r\n") + "\r\n").encode())
    changed = copy.deepcopy(config)
    changed["dataset"][0]["data_path"] = "windows.txt"
    assert dssm.train(changed) == dssm.train(config)


def test_towers_do_not_share_weights(config):
    assert len(Model(config["hyper_parameters"]).parameters()) == 2 * 2 * 2


def test_the_command_reports_a_bad_file(tmp_path, monkeypatch, capsys):
    (tmp_path / "config.yaml").write_bytes("epochs: 1 # 轮数".encode("gbk"))
    monkeypatch.setattr("sys.argv", ["dssm", "train", str(tmp_path / "config.yaml")])
    monkeypatch.setattr(logging, "basicConfig", lambda **_: None)
    assert main() == 2
    assert "config.yaml: not UTF-8" in capsys.readouterr().err
