"""Starts a worker's process. It imports little, so that a command can call it before all else."""

from __future__ import annotations

import os
import subprocess
import sys

_START = "import gc; gc.disable(); from checker.api.worker_process import main; main()"
# -P keeps the working folder, which may hold a stranger's files, off the import path.
_COMMAND = [sys.executable, "-P", "-c", _START]
_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def launch(*modules: str) -> subprocess.Popen[bytes]:
    """The process loads these modules while it waits for its first job."""
    path = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    if _PACKAGE_PARENT not in sys.path[1:]:
        path.append(_PACKAGE_PARENT)
    return subprocess.Popen(
        [*_COMMAND, *modules],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C reaches the supervisor alone
        env={**os.environ, "PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(path)},
    )
