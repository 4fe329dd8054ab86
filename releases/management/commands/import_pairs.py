from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from studies import commands
from studies.errors import Refused


class Command(commands.Command):
    help = "Add ready-made pairs, with any questions on them, from a pairs file."
    example = "pilot pairs.jsonl"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("file", type=Path, help="JSON lines, as written by export --format pairs")

    def handle(self, *args: Any, **options: Any) -> None:
        file = options["file"]
        if not file.exists():
            raise Refused(f"There is no file {file}.")
        study = self.get_or_create_study(options["study"])
        result = self.run_job(
            "releases.importing.import_pairs", f"Import {file.name}", study, path=str(file.absolute())
        )
        self.stdout.write("\n".join(result["lines"]))
        if result["refused"]:
            raise Refused(
                "Some lines were refused. Correct them and import the file again; nothing is added twice."
            )
