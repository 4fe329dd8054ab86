from typing import Any

from django.core.management.base import CommandParser

from pairs.importing.command import ImportCommand
from pairs.importing.options import HELP, check_options
from releases import importing


class Command(ImportCommand):
    help = "Add ready-made pairs, with any questions on them. Running it again adds nothing."
    example = "pilot pairs.jsonl"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study", help="The study's short name. It is created if it is new.")
        parser.add_argument("files", nargs="+", metavar="FILE", help="As written by export --format pairs.")
        parser.add_argument("--encoding", default="", help=HELP["encoding"])
        parser.add_argument("--json", action="store_true", help="Print the report as JSON.")
        parser.add_argument("--strict", action="store_true", help="Fail if any line is refused.")

    def handle(self, *args: Any, **options: Any) -> None:
        files = [self.local_file(each) for each in options["files"]]
        encoding = check_options({}, [], options["encoding"])["encoding"]
        study = self.get_or_create_study(options["study"])
        self.finish(
            self.run_job(importing.JOB, "Import pairs", study, files=files, encoding=encoding), options
        )
