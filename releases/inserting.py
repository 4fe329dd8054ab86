"""Insert many rows. `bulk_create` spends far longer preparing values than the database does storing them."""

import io
from collections.abc import Sequence
from typing import Any

import orjson
from django.db import connection, models

# Where the server has it, lz4 packs long texts several times faster than PostgreSQL's default.
_PREFER_LZ4 = """
    SELECT set_config(name, 'lz4', true) FROM pg_settings
    WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)
"""


def prefer_quick_compression() -> None:
    """For the rest of the transaction."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_PREFER_LZ4)


def insert(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """Each row has the same columns, as strings, whole numbers or lists. The rest get their defaults."""
    if not rows:
        return
    blank = model()
    rest = [
        field
        for field in model._meta.concrete_fields
        if not field.primary_key and field.column not in rows[0]
    ]
    defaults = [_default(field, blank) for field in rest]
    columns = ", ".join(map(connection.ops.quote_name, [*rows[0], *(str(field.column) for field in rest)]))
    table = f"{model._meta.db_table} ({columns})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            ending = "".join(f",{_csv(value)}" for value in defaults)
            lines = "".join(f"{','.join(map(_csv, row.values()))}{ending}\n" for row in rows)
            cursor.copy_expert(f"COPY {table} FROM STDIN (FORMAT csv)", io.BytesIO(lines.encode()), 1 << 16)
        else:
            marks = ", ".join(["%s"] * (len(rows[0]) + len(defaults)))
            values = [[*map(_stored, row.values()), *defaults] for row in rows]
            cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", values)


def _default(field: models.Field, blank: models.Model) -> Any:
    value = field.pre_save(blank, add=True)
    if isinstance(field, models.JSONField) and value is not None:
        return orjson.dumps(value).decode()
    return field.get_db_prep_save(value, connection)


def _stored(value: Any) -> Any:
    return orjson.dumps(value).decode() if isinstance(value, list) else value


def _csv(value: Any) -> str:
    """Only NULL is left unquoted."""
    return "" if value is None else '"' + str(_stored(value)).replace('"', '""') + '"'
