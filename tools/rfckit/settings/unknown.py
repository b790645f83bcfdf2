"""Finds the key or the word that made the settings invalid, and says what could stand there."""

import difflib
from collections.abc import Iterator

from msgspec import ValidationError, inspect

from rfckit.language import Text


def explain_invalid(table: object, schema: type, error: ValidationError) -> Text:
    """If every key and word is known, another value is wrong, and `error` says which."""
    return next(_unknown_keys(table, inspect.type_info(schema), ""), Text(f"{error}", f"设置有误：{error}"))


def _unknown_keys(value: object, schema: inspect.Type, prefix: str) -> Iterator[Text]:
    if isinstance(schema, inspect.UnionType):
        for option in schema.types:
            yield from _unknown_keys(value, option, prefix)
    elif isinstance(schema, inspect.StructType) and isinstance(value, dict):
        yield from _unknown_fields(value, {field.encode_name: field.type for field in schema.fields}, prefix)
    elif isinstance(schema, inspect.DictType) and isinstance(value, dict):
        for key, item in value.items():
            yield from _unknown_keys(item, schema.value_type, f"{prefix}{key}.")
    elif isinstance(schema, inspect.VarTupleType) and isinstance(value, list):
        for item in value:
            yield from _unknown_keys(item, schema.item_type, prefix)
    elif isinstance(schema, inspect.LiteralType) and isinstance(value, str) and value not in schema.values:
        key, choices = prefix.removesuffix("."), [f"`{choice}`" for choice in schema.values]
        yield Text(
            f"`{key}` cannot be `{value}`; write one of {', '.join(choices)}",
            f"`{key}` 不能是 `{value}`；可选 {'、'.join(choices)}",
        )


def _unknown_fields(table: dict[str, object], fields: dict[str, inspect.Type], prefix: str) -> Iterator[Text]:
    for key, item in table.items():
        if key in fields:
            yield from _unknown_keys(item, fields[key], f"{prefix}{key}.")
        elif close := difflib.get_close_matches(key, fields, n=1):
            yield Text(
                f"unknown setting `{prefix}{key}`; did you mean `{prefix}{close[0]}`?",
                f"未知的设置 `{prefix}{key}`；是否应为 `{prefix}{close[0]}`？",
            )
        else:
            yield Text(
                f"unknown setting `{prefix}{key}`; the settings here are {', '.join(fields)}",
                f"未知的设置 `{prefix}{key}`；此处可用的设置有 {'、'.join(fields)}",
            )
