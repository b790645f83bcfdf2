"""A line is tab-separated vectors (query, positive, negatives), each of comma-separated floats."""

import numpy as np
from numpy.typing import NDArray


def convert(line: str) -> dict[str, NDArray[np.float32]]:
    vectors = [np.array(vector.split(","), np.float32) for vector in line.strip().split("\t")]
    names = ["query", "doc_pos", *(f"doc_neg_{index}" for index in range(len(vectors) - 2))]
    return dict(zip(names, vectors, strict=False))
