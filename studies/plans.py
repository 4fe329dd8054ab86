"""Has PostgreSQL keep the annotation loop's plans, as planning a query costs more than running it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from django.db.backends.utils import CursorWrapper

# A plan made while a table was nearly empty scans it, so none may live while the table grows much.
_PLAN_SECONDS = 2


@dataclass
class _Kept:
    since: float
    names: dict[str, str] = field(default_factory=dict)


_kept: WeakKeyDictionary[Any, _Kept] = WeakKeyDictionary()


def execute(cursor: CursorWrapper, sql: str, values: Sequence[Any]) -> None:
    """As `cursor.execute`, in one round trip. SQLite keeps its statements by itself."""
    if cursor.db.vendor != "postgresql":
        cursor.execute(sql, values)
        return
    # Taken out until the statement has run: after an error, what the server holds is unknown.
    kept, steps = _kept.pop(cursor.db.connection, None), []
    if kept is None or time.monotonic() - kept.since > _PLAN_SECONDS:
        kept = _Kept(time.monotonic())
        steps.append("DEALLOCATE ALL")
    if sql not in kept.names:
        kept.names[sql] = f"plan_{len(kept.names)}"
        numbered = sql % tuple(f"${number + 1}" for number in range(len(values)))
        steps.append(f"PREPARE {kept.names[sql]} AS {numbered.replace('%', '%%')}")
    steps.append(f"EXECUTE {kept.names[sql]} ({', '.join(['%s'] * len(values))})")
    cursor.execute("; ".join(steps), values)
    _kept[cursor.db.connection] = kept


def with_constants(
    cursor: CursorWrapper, sql: str, params: Sequence[Any], variable: type
) -> tuple[str, list[Any]]:
    """Write all but the variables into the SQL, so that a kept plan can use partial indexes."""
    if cursor.db.vendor != "postgresql":
        return sql, list(params)
    marks = [
        "%s" if isinstance(param, variable) else cursor.mogrify("%s", [param]).decode().replace("%", "%%")
        for param in params
    ]
    return sql.replace("%%", "%%%%") % tuple(marks), [
        param for param in params if isinstance(param, variable)
    ]
