"""Insert many rows. `bulk_create` spends far longer preparing values than the database does storing them."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from django.db import connection, models

# Where the server has it, lz4 packs long texts several times faster than PostgreSQL's default.
_PREFER_LZ4 = """
    SELECT set_config(name, 'lz4', true) FROM pg_settings
    WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)
"""
_NEW_IDS = """
    SELECT array_agg(nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass))) FROM generate_series(1, %s)
"""


def prefer_quick_compression() -> None:
    """For the rest of the transaction."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_PREFER_LZ4)


def insert(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> list[int]:
    """Returns the new ids. Call it in a transaction.

    Each row has the same columns, as strings, whole numbers or lists. The other columns get their defaults.
    """
    if not rows:
        return []
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    for name, values in columns.items():
        if isinstance(values[0], list):
            columns[name] = [orjson.dumps(value).decode() for value in values]
    blank = model()
    for field in model._meta.concrete_fields:
        if not field.primary_key and field.attname not in columns:
            columns[field.attname] = [_default(field, blank)] * len(rows)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        write = _copy if connection.vendor == "postgresql" else _insert_each
        return write(cursor, model._meta.db_table, columns, len(rows))


def _default(field: models.Field, blank: models.Model) -> Any:
    value = field.pre_save(blank, add=True)
    if isinstance(field, models.JSONField) and value is not None:
        return orjson.dumps(value).decode()
    return field.get_db_prep_save(value, connection)


def _names(columns: Iterable[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, columns))


def _copy(cursor: Any, table: str, columns: dict[str, list[Any]], count: int) -> list[int]:
    cursor.execute(_NEW_IDS, [table, count])
    ids = cursor.fetchone()[0]
    columns = {"id": ids, **columns}
    lines = "\n".join(map(",".join, zip(*map(_as_csv, columns.values()), strict=True)))
    cursor.copy_expert(
        f"COPY {table} ({_names(columns)}) FROM STDIN (FORMAT csv)", io.BytesIO(lines.encode()), 1 << 16
    )
    return ids


def _as_csv(values: list[Any]) -> list[str]:
    """Strings are always quoted, as an unquoted empty cell is NULL."""
    if isinstance(values[0], str):
        return ['"' + value.replace('"', '""') + '"' for value in values]
    return ["" if value is None else str(value) for value in values]


def _insert_each(cursor: Any, table: str, columns: dict[str, list[Any]], count: int) -> list[int]:
    marks = ", ".join(["%s"] * len(columns))
    cursor.executemany(
        f"INSERT INTO {table} ({_names(columns)}) VALUES ({marks})", zip(*columns.values(), strict=True)
    )
    # SQLite has one writer at a time, so the ids follow one another.
    last = cursor.execute("SELECT last_insert_rowid()").fetchone()[0]
    return list(range(last - count + 1, last + 1))
