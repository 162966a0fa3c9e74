"""`check` gives the same results, in the same order, wherever the work is done."""

import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import pytest

import checker

GOALS = ["exp(x) >= 1 + x", "x^2 >= x", "x +", "1/x > 0", "2*x*y <= x^2 + y^2", "1 < 2"]
THEOREM = "theorem square\n  given real x\n  show x^2 >= 0\nproof\n  qed\n"


def checked(folder, certificate, **where):
    results = checker.check(folder, certificate=certificate, **where)
    return [replace(result, seconds=0).to_json() for result in results], certificate.read_bytes()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    (folder / "a.jsonl").write_text("\n".join(json.dumps({"goal": goal}) for goal in GOALS))
    (folder / "b.proof").write_text(THEOREM)
    (folder / "c.md").write_text("For all $x > 0$ we have $\\log x \\le x - 1$.\n")
    return folder


@pytest.fixture(scope="module")
def one_by_one(archive, tmp_path_factory):
    results, certificate = checked(archive, tmp_path_factory.mktemp("alone") / "all.json")
    verdicts = [result["verdict"] for result in results if result["verdict"] != "skipped"]
    assert verdicts == ["proved", "refuted", "invalid", "undefined", *["proved"] * 4]
    return results, certificate


def test_several_jobs(archive, one_by_one, tmp_path):
    assert checked(archive, tmp_path / "all.json", jobs=2) == one_by_one


def test_a_process_pool(archive, one_by_one, tmp_path):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert checked(archive, tmp_path / "all.json", executor=pool) == one_by_one


def test_a_dask_cluster(archive, one_by_one, tmp_path):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=1,
        threads_per_worker=2,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path),
    )
    with cluster, distributed.Client(cluster) as client:
        found = checked(archive, tmp_path / "all.json", executor=client.get_executor(pure=False))
        assert cluster.scheduler.n_tasks >= len(GOALS)
    assert found == one_by_one
