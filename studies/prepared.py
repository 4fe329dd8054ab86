"""Querysets that are compiled once, since building a query costs far more than running it.

For the annotation loop only. This leans on the ORM's internals, so a test compares it with plain querysets.
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.query import get_related_populators

from studies import plans

M = TypeVar("M", bound=models.Model)


class Param(models.Expression):
    """Stands in a prepared queryset for an integer or a string that is given on each call."""

    def __init__(self, name: str) -> None:
        super().__init__(output_field=models.Field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class Prepared(Generic[M]):
    def __init__(self, build: Callable[[], "models.QuerySet[M]"]) -> None:
        self._build = build

    @cached_property
    def _plan(self) -> tuple[Any, ...]:
        compiler: Any = self._build().query.get_compiler(connection.alias)
        sql, params = compiler.as_sql()
        with connection.cursor() as cursor:
            sql, params = plans.with_constants(cursor, sql, params, variable=Param)
        columns = [selected[0] for selected in compiler.select]
        own = compiler.klass_info["select_fields"]
        return (
            sql,
            params,
            list(compiler.get_converters(columns).items()),
            compiler.klass_info["model"],
            [columns[index].target.attname for index in own],
            slice(own[0], own[-1] + 1),
            get_related_populators(compiler.klass_info, compiler.select, connection.alias),  # type: ignore[call-arg]
        )

    def all(self, **values: int | str) -> list[M]:
        sql, params, converters, model, names, own, populators = self._plan
        with connection.cursor() as cursor:
            plans.execute(cursor, sql, [values[p.name] if isinstance(p, Param) else p for p in params])
            database, rows = cursor.db, [list(row) for row in cursor.fetchall()]
        found = []
        for row in rows:
            for index, (functions, expression) in converters:
                for convert in functions:
                    row[index] = convert(row[index], expression, database)
            found.append(model.from_db(database.alias, names, row[own]))
            for populator in populators:
                populator.populate(row, found[-1])
        return found

    def first(self, **values: int | str) -> M | None:
        return next(iter(self.all(**values)), None)


@cache
def _insertion(model: type[models.Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(connection.ops.quote_name(field.column or "") for field in fields)
    values = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({values}) RETURNING id", fields


def insert(row: M) -> M:
    """`row.save()` for a new row."""
    (sql, fields), database = _insertion(type(row)), connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        values = [field.get_db_prep_save(field.pre_save(row, True), database) for field in fields]
        plans.execute(cursor, sql, values)
        row.pk = cursor.fetchall()[0][0]
    row._state.adding, row._state.db = False, database.alias
    return row
