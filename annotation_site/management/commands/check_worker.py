from typing import Any

from studies import commands
from studies.errors import Refused
from studies.jobs.queue import NO_WORKER, worker_is_running


class Command(commands.Command):
    help = "Fail unless a Celery worker has lately been seen. For health checks."

    def handle(self, *args: Any, **options: Any) -> None:
        if not worker_is_running():
            raise Refused(NO_WORKER)
        self.say("A worker is running.")
