from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation_site.backups import restore
from studies import commands


class Command(commands.Command):
    help = "Put a backup in place, on SQLite or PostgreSQL, whichever it was made on. Works while serving."
    example = "backup.zip"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file made by `backup`")
        parser.add_argument("--replace", action="store_true", help="replace what this install holds")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if kept := restore(file, replace=replace):
            self.say(f"What was here before is kept in {kept}.")
        self.say(f"Restored {file}.")
