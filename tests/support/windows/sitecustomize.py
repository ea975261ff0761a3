"""What Python lacks or refuses on Windows, for every process that has this on its path."""

import asyncio
import errno
import os
import sys


def no_signal_handlers(*_):
    raise NotImplementedError


def no_symbolic_links(*_, **__):
    raise OSError(errno.EPERM, "A required privilege is not held by the client")


def open_no_folder(path, *arguments, original=os.open, **options):
    if "dir_fd" not in options and os.path.isdir(path):
        raise PermissionError(errno.EACCES, "Permission denied", path)
    return original(path, *arguments, **options)


asyncio.SelectorEventLoop.add_signal_handler = no_signal_handlers
os.symlink, os.open, os.supports_dir_fd = no_symbolic_links, open_no_folder, set()
sys.stdout.reconfigure(encoding="cp1252")
