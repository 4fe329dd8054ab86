"""The Celery worker that `serve` starts. It ends when `serve` does, even if that is killed outright."""

import os
import signal
import sys
import threading
import time

from annotation_site.celery import app

_NICENESS = 5  # people at the desk come before jobs


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    os.nice(_NICENESS)
    threading.Thread(target=_follow, args=[int(sys.argv[1])], daemon=True).start()
    os.environ["C_FORCE_ROOT"] = "1"
    app.start(
        [
            "--quiet",
            "worker",
            "--concurrency=2",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )
