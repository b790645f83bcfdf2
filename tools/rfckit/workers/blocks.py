"""Reads the TOML blocks in which an RFC declares what to run."""

import tomllib
from typing import TypeVar

import msgspec

from rfckit.documents.model import Code
from rfckit.documents.source import Source
from rfckit.language import localized
from rfckit.settings.unknown import explain_invalid

Model = TypeVar("Model", bound=msgspec.Struct)


def read_block(block: Code, source: Source, model: type[Model]) -> Model:
    """Raises `ValueError` with a message for the author."""
    padding = "\n" * (source.position(block.body.offset(0)).line - 1)  # so that the parser counts the RFC's lines
    try:
        table = tomllib.loads(padding + block.body.text)
        return msgspec.convert(table, model)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(localized(f"not valid TOML: {error}", f"不是有效的 TOML：{error}")) from None
    except msgspec.ValidationError as error:
        raise ValueError(explain_invalid(table, model, error).localized()) from None
