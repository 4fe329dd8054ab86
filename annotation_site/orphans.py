import os
import signal
import threading
import time


def die_with(parent: int, *, group: bool = False) -> None:
    """End this process, or its group, as soon as its parent is gone, even if that was killed outright."""

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os.kill(0 if group else os.getpid(), signal.SIGKILL)

    threading.Thread(target=follow, daemon=True).start()
