"""Brings the database to the current format before anything uses it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from studies.errors import Refused


def copy_embedded_database(target: Path) -> None:
    connection.ensure_connection()
    with closing(sqlite3.connect(target)) as copy:
        connection.connection.backup(copy)


def _is_behind(executor: MigrationExecutor) -> bool:
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def prepare_database(*, upgrade: bool = False) -> None:
    """Create the tables if there are none. Only the embedded database, which is copied first, upgrades unasked."""
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if not _is_behind(executor):
            return
        if executor.loader.applied_migrations:
            if connection.vendor == "sqlite":
                folder = settings.HOME / "backups"
                folder.mkdir(exist_ok=True)
                copy_embedded_database(folder / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3")
            elif not upgrade:
                raise Refused(
                    "The database is of an older version. Back it up, then run `parallelqa migrate`."
                )
        call_command("migrate", verbosity=0, skip_checks=True)
