"""Brings the database to the current format before anything uses it."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.module_loading import import_string
from filelock import FileLock

from studies.errors import Refused


def prepare_database(*, upgrade: bool = False) -> None:
    """Create the tables if there are none. The embedded database is backed up and upgraded unasked."""
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations.keys()
        if applied - executor.loader.disk_migrations.keys():
            raise Refused("The database is from a newer version of ParallelQA. Upgrade this one.")
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if applied and connection.vendor == "sqlite":
            import_string("annotation_site.backups.back_up_before")("upgrade")
        elif applied and not upgrade:
            raise Refused("The database is of an older version. Back it up, then run `parallelqa migrate`.")
        call_command("migrate", verbosity=0, skip_checks=True)
