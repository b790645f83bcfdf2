"""Kinds of class that start with a base and its methods, such as distributions. bases.toml explains the fields."""

import tomllib
from pathlib import Path

import msgspec

from rfckit.spelling import module_of


class Method(msgspec.Struct, frozen=True):
    head: str
    en: str
    zh: str = ""  # empty for a private one, which no page lists
    body: str = ""


class Base(msgspec.Struct, frozen=True):
    name: str
    parameters: str
    methods: tuple[Method, ...]
    example: tuple[str, ...]
    needed: tuple[str, ...] = ()
    tensors: bool = False
    before: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()


def base_for(api: str) -> Base | None:
    tables = tomllib.loads(Path(__file__).with_name("bases.toml").read_text("utf-8"))
    name = next((name for name in tables if module_of(name) == module_of(api) and name != api), None)
    return msgspec.convert(tables[name] | {"name": name}, Base) if name else None
