"""Makes a workspace, with a small data set that a matching model can learn."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dssm.config import load_config

_SOURCES = Path(__file__).parent
_TOPICS = 24
_VOCABULARY = 10  # trigrams that are typical of a topic
_TYPICAL, _NOISE = 6, 4  # trigrams in a text


def prepare(folder: str | Path, train_lines: int = 512, test_lines: int = 256) -> Path:
    """Fills `folder`, keeping any file that is there already, and returns the path of its config."""
    folder = Path(folder).absolute()
    sizes = load_config(_SOURCES / "config.yaml")["hyper_parameters"]
    lines = _lines(sizes["TRIGRAM_D"], sizes["NEG"])
    workspace = f"workspace: {json.dumps(folder.as_posix(), ensure_ascii=False)}"
    reader = (_SOURCES / "synthetic_reader.py").read_text("utf-8")
    files = {
        "config.yaml": (_SOURCES / "config.yaml").read_text("utf-8").replace('workspace: "FOLDER"', workspace),
        "model.py": (_SOURCES / "model.py").read_text("utf-8"),
        "synthetic_reader.py": reader,
        "synthetic_evaluate_reader.py": reader,  # what PaddleRec's configs call the converter for inference
        "data/train/part-0.txt": "".join(next(lines) for _ in range(train_lines)),
        "data/test/part-0.txt": "".join(next(lines) for _ in range(test_lines)),
    }
    for name, text in files.items():
        if not (path := folder / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
    return folder / "config.yaml"


def _lines(width: int, negatives: int) -> Iterator[str]:
    """A query shares its topic with the positive alone. It words that topic differently, so overlap tells nothing."""
    random = np.random.RandomState(0)  # unlike `Generator`, its stream is the same in every NumPy
    query_words, document_words = random.randint(width, size=(2, _TOPICS, _VOCABULARY))

    def text(words: np.ndarray) -> str:
        trigrams = np.concatenate([random.choice(words, _TYPICAL), random.randint(width, size=_NOISE)])
        return ",".join(map(str, np.bincount(trigrams, minlength=width).tolist()))

    while True:
        topics = random.choice(_TOPICS, 1 + negatives, replace=False)
        yield "\t".join([text(query_words[topics[0]]), *(text(document_words[topic]) for topic in topics)]) + "\n"
