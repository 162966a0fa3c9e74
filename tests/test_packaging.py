"""An installed copy runs on its own, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
# This environment lends the build backend and the dependencies, so nothing is downloaded.
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
WHERE = """
import checker, checker.trusted.kernel.manifest as manifest
print(checker.__file__, manifest.PROOFS, sep="\\n")
"""


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", *OFFLINE, ROOT, cwd=folder)
    (built,) = folder.glob("boundcheck-*.whl")
    return built


@pytest.fixture
def git_url(tmp_path):
    """A repository of the files as they are now, so that uncommitted work is tested too."""
    if shutil.which("git") is None:
        pytest.skip("git is not installed")
    folder = tmp_path / "repository"
    for name in ("checker", "proofs"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    clean = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}  # no hooks, signing or GIT_DIR
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *arguments, cwd=folder, env=clean)
    return f"git+{folder.as_uri()}"


def test_the_wheel_holds_one_package_with_all_its_data(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert {name.partition("/")[0] for name in names} == {"checker"}
    data = [
        f"checker/{path.relative_to(ROOT).as_posix()}" for path in (ROOT / "proofs").rglob("*.*")
    ]
    for pattern in ("*.lark", "*.jinja", "*.woff2", "py.typed"):
        data += [path.relative_to(ROOT).as_posix() for path in (ROOT / "checker").rglob(pattern)]
    assert set(data) <= names


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_an_installed_copy_runs_outside_the_checkout(request, tmp_path, source):
    site, work = tmp_path / "site", tmp_path / "work"
    work.mkdir()
    run(*PIP, "install", *OFFLINE, "--target", site, request.getfixturevalue(source), cwd=work)
    place = {"cwd": work, "env": {**os.environ, "PYTHONPATH": str(site)}}

    package, proofs = run(sys.executable, "-c", WHERE, **place).splitlines()
    assert Path(package).samefile(site / "checker" / "__init__.py")
    assert Path(proofs).samefile(site / "checker" / "proofs")
    assert not (site / "proofs").exists()

    def boundcheck(arguments):
        return json.loads(run(site / "bin" / "boundcheck", *arguments.split(), "--json", **place))

    numbers = "--theorem replace_one --n 1000 --beta 0.001 --delta 0.05 --digits 4"
    assert boundcheck(f"bound {numbers} --timeout 60")["gap"] == "0.1172"
    certify = "--certificate c.json --certificate c.html --timeout 60"
    assert boundcheck(f"claim E[G]<=beta {certify}")["verdict"] == "proved"
    assert boundcheck("replay c.json")["verdict"] == "proved"

    # The worker is another process: a mark in the installed library shows which copy it reads.
    sums = Path(proofs, "analysis", "sums.proof")
    sums.write_text(sums.read_text("utf-8").replace("Knuth", "Installed"), "utf-8")
    assert "Installed" in boundcheck("library split_sum")["source"]
