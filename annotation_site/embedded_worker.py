"""The Celery worker that `serve` starts, as the leader of its own process group."""

import os
import sys
import warnings

from celery.exceptions import SecurityWarning

from annotation_site.celery import app
from annotation_site.orphans import die_with

_NICENESS = 5  # people at the desk come before jobs

if __name__ == "__main__":
    os.nice(_NICENESS)
    die_with(int(sys.argv[1]), group=True)
    warnings.simplefilter("ignore", SecurityWarning)  # It advises --uid, which `serve` does not have.
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--concurrency=2", *alone])
