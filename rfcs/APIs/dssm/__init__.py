"""The experiment of the CosineAnnealingWarmRestarts RFC: a DSSM matching model, trained from a PaddleRec config."""

from dssm.config import ConfigError, load_config
from dssm.export import score
from dssm.synthetic import prepare
from dssm.trainer import Result, train

__all__ = ["ConfigError", "Result", "load_config", "prepare", "score", "train"]
