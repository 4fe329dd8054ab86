"""A backup is a zip file of one SQLite database, the stored files and the secret key."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils import timezone
from psycopg2.extras import execute_values

from studies.errors import Refused
from studies.models import Study, User

_ALIAS = "backup"
_DATABASE, _FILES, _KEY = "database.sqlite3", "files", "secret_key"
_BATCH = 200


@contextmanager
def _current_sqlite(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """The SQLite file, opened beside the database in use and brought to the current format."""
    options = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {}}
    other = connections[_ALIAS] = DatabaseWrapper(connection.settings_dict | options, _ALIAS)
    try:
        executor = MigrationExecutor(other)
        if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
            raise Refused("This backup is from a newer version of ParallelQA. Upgrade first.")
        executor.migrate(executor.loader.graph.leaf_nodes())
        yield other
    finally:
        other.close()
        del connections[_ALIAS]


def _copy_rows(model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    # Plain inserts, as saving a model would stamp its creation time anew.
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(f.column or '') for f in fields)})"
    names = [field.attname for field in fields]
    rows: Iterator[Any] = model._base_manager.using(source.alias).values_list(*names).iterator(_BATCH)
    with target.cursor() as cursor:
        while batch := list(islice(rows, _BATCH)):
            values = [
                [f.get_db_prep_save(v, target) for f, v in zip(fields, row, strict=True)] for row in batch
            ]
            if target.vendor == "postgresql":
                execute_values(cursor.cursor, f"{insert} VALUES %s", values)
            else:
                cursor.executemany(f"{insert} VALUES ({', '.join(['%s'] * len(fields))})", values)


def _replace_tables(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """In one transaction, so that the target is never seen half filled."""
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    tables = [model._meta.db_table for model in models]
    with transaction.atomic(target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for model in models:
            _copy_rows(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _snapshot(path: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with connection.wrap_database_errors, closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
        return
    with _current_sqlite(path) as copy, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        _replace_tables(connections[DEFAULT_DB_ALIAS], copy)


def back_up(target: Path) -> None:
    if target.exists() or not target.parent.is_dir():
        raise Refused(f"{target} must be a new file in a folder that exists.")
    with tempfile.TemporaryDirectory(dir=target.parent) as name:
        folder = Path(name)
        _snapshot(folder / _DATABASE)
        draft = folder / "draft"
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(folder / _DATABASE, _DATABASE)
            archive.write(settings.HOME / _KEY, _KEY)
            for path in settings.MEDIA_ROOT.rglob("*"):
                with suppress(FileNotFoundError):  # An upload goes once its job has ended.
                    archive.write(path, _FILES / path.relative_to(settings.MEDIA_ROOT))
        draft.rename(target)


def back_up_before(change: str) -> Path:
    target = settings.HOME / "backups" / f"before-{change}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    target.parent.mkdir(exist_ok=True)
    back_up(target)
    return target


def _unpack(source: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            if not archive.getinfo(_DATABASE).file_size:
                raise EOFError
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError):
        raise Refused(f"{source} is not a whole ParallelQA backup. Nothing was changed.") from None


def restore(source: Path, *, replace: bool = False) -> Path | None:
    """Put a backup of this or an earlier version in place. Returns the backup made of what it replaced."""
    in_use = User.objects.exists() or Study.objects.exists()
    if in_use and not replace:
        raise Refused(
            "This install already has people or studies. Add --replace to back them up and replace them."
        )
    with tempfile.TemporaryDirectory(dir=settings.HOME) as name:
        folder = Path(name)
        _unpack(source, folder)
        try:
            with _current_sqlite(folder / _DATABASE) as copy:
                kept = back_up_before("restore") if in_use else None
                if (folder / _FILES).is_dir():
                    shutil.copytree(folder / _FILES, settings.MEDIA_ROOT, dirs_exist_ok=True)
                _replace_tables(copy, connections[DEFAULT_DB_ALIAS])
        except DatabaseError as error:
            raise Refused(f"{source} could not be restored ({error}). The database is unchanged.") from None
        if (folder / _KEY).is_file():
            (folder / _KEY).chmod(0o600)
            (folder / _KEY).replace(settings.HOME / _KEY)
    return kept
