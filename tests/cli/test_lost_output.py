"""Exit code 1 says that a statement is wrong, so an accident must end with another."""

import os
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "checker"]
ARGUMENTS = [["prove", "1 < 2"], ["check", "missing.tex", "--json"], ["--help"]]


@pytest.mark.parametrize("arguments", ARGUMENTS)
def test_a_closed_pipe_ends_quietly_as_it_does_for_other_programs(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run([*COMMAND, *arguments], stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a device that is full")
@pytest.mark.parametrize("arguments", ARGUMENTS)
def test_a_full_disk_is_named(arguments):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, b"No space left" in done.stderr) == (2, True)
    assert b"Traceback" not in done.stderr


def test_a_fault_of_the_program_decides_nothing():
    code = "import checker.cli as cli; cli._run = lambda: 1/0; cli.main()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, b"internal error" in done.stderr) == (3, True)
