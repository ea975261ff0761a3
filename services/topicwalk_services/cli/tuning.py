"""Settings of the whole process, which a command may change and a library may not."""

import atexit
import ctypes
import gc
import os
import platform
import sys
import threading

# glibc's settings: the variable, the number for mallopt, and our value.
_MALLOC = (("MALLOC_MMAP_THRESHOLD_", -3, 32 << 20), ("MALLOC_TRIM_THRESHOLD_", -1, 64 << 20))


def tune(command: str) -> None:
    # Our arrays are sparse, so BLAS threads would only spin beside the worker processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if command == "classify":
        _postpone_collection()
        sys.setswitchinterval(0.0001)  # A thread that leaves a kernel waits less for Python's lock.
    if command in ("classify", "discover", "serve", "worker") and platform.libc_ver()[0] == "glibc":
        _keep_freed_memory()


def _postpone_collection() -> None:
    """Never search what the first second made for garbage: that is a fifth of a short run."""

    def resume() -> None:
        gc.freeze()
        gc.enable()

    gc.disable()
    timer = threading.Timer(1, resume)
    timer.daemon = True
    timer.start()
    atexit.register(gc.freeze)


def _keep_freed_memory() -> None:
    """Reuse one batch's buffers for the next, here and in child processes, without page faults."""
    for variable, number, value in _MALLOC:
        if variable not in os.environ:
            os.environ[variable] = str(value)
            ctypes.CDLL(None).mallopt(number, value)
