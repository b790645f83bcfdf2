"""Reads the TOML blocks in which an RFC declares what to run."""

import tomllib
from typing import TypeVar

import msgspec

from rfckit.documents.model import Code
from rfckit.documents.source import Source
from rfckit.settings.unknown import explain_unknown_key

Model = TypeVar("Model", bound=msgspec.Struct)


def read_block(block: Code, source: Source, model: type[Model]) -> Model:
    """Raises `ValueError` with a message for the author."""
    padding = "\n" * (source.position(block.body.offset(0)).line - 1)  # so that the parser counts the RFC's lines
    try:
        table = tomllib.loads(padding + block.body.text)
        return msgspec.convert(table, model)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"not valid TOML: {error}") from None
    except msgspec.ValidationError as error:
        raise ValueError(explain_unknown_key(table, model) or str(error)) from None
