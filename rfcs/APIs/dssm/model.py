"""DSSM: one tower for queries and one for documents, matched by the cosine of their outputs."""

from collections.abc import Mapping
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import functional


class Tower(paddle.nn.Layer):  # type: ignore[misc]  # Paddle is not type-checked
    def __init__(self, width: int, sizes: list[int], activations: list[str]) -> None:
        super().__init__()
        if not sizes or len(sizes) != len(activations):
            raise ValueError(f"fc_sizes has {len(sizes)} entries and fc_acts {len(activations)}; each layer needs both")
        if unknown := [name for name in activations if not hasattr(functional, name)]:
            raise ValueError(f"fc_acts: paddle.nn.functional has no `{unknown[0]}`")
        self.activations = [getattr(functional, name) for name in activations]
        self.layers = paddle.nn.LayerList(map(paddle.nn.Linear, [width, *sizes], sizes))

    def forward(self, x: Tensor) -> Tensor:
        for index, layer in enumerate(self.layers):
            x = self.activations[index](layer(x))
        return x


class Model(paddle.nn.Layer):  # type: ignore[misc]
    """Its inputs are `query`, `doc_pos` and `doc_neg_0` onwards, in the order of a line of data."""

    def __init__(self, hyper_parameters: Mapping[str, Any]) -> None:
        super().__init__()
        shape = hyper_parameters["TRIGRAM_D"], hyper_parameters["fc_sizes"], hyper_parameters["fc_acts"]
        self.query_tower, self.document_tower = Tower(*shape), Tower(*shape)
        if hyper_parameters["NEG"] < 1:
            raise ValueError("NEG must be at least 1")
        self.documents = ["doc_pos", *(f"doc_neg_{index}" for index in range(hyper_parameters["NEG"]))]
        self.widths = dict.fromkeys(["query", *self.documents], hyper_parameters["TRIGRAM_D"])
        # Each output that can be fetched, under the name that Paddle 1 gave it, and the inputs that it needs.
        self.outputs = {f"cos_sim_{index}.tmp_0": ("query", name) for index, name in enumerate(self.documents)}

    def forward(self, query: Tensor, document: Tensor) -> Tensor:
        """The cosine similarity of each pair, along a last axis of length 1."""
        cosine = functional.cosine_similarity(self.query_tower(query), self.document_tower(document), axis=-1)
        return cosine.unsqueeze(-1)

    def measure(self, batch: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The softmax loss, and the share of queries that are closer to their positive than to every negative."""
        documents = paddle.stack([batch[name] for name in self.documents], axis=1)
        cosines = self(batch["query"].unsqueeze(1), documents).squeeze(-1)
        hits = cosines[:, 0] > cosines[:, 1:].max(axis=1)
        return -functional.log_softmax(cosines, axis=1)[:, 0].mean(), hits.astype("float32").mean()
