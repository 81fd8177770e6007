"""A real server and worker, killed under load and backed up while live."""

import json
import os
import random
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.installs import DEMO_SPEECH, Install, eventually

KILLS = 20
LISTENERS = 144
TRIALS = 19


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("home")) as install:
        install.run("corpus", "import", DEMO_SPEECH, "--name", "speech", "--synthetic")
        install.open_study("speed", "speed-intelligibility", "speech", "--recogniser", "none")
        install.run(
            "study",
            "create",
            "later",
            "--template",
            "adaptation",
            "--corpus",
            "speech",
            "--recogniser",
            "none",
        )
        yield install


def query(install, sql):
    with closing(sqlite3.connect(install.home / "listenlab.sqlite3", timeout=30)) as database:
        return database.execute(sql).fetchall()


def saved(install):
    return query(install, "SELECT count(*) FROM studies_response")[0][0]


def kill_with_worker(server):
    listed = subprocess.run(
        ["ps", "-A", "-o", "ppid=,pgid="], capture_output=True, text=True, check=True
    ).stdout
    children = [tuple(map(int, line.split())) for line in listed.splitlines()]
    for group in {server.pid, *(group for parent, group in children if parent == server.pid)}:
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
    server.wait()


def test_twenty_kills_lose_no_answer_and_a_live_backup_restores(lab, tmp_path):
    server = lab.serve("--workers", 1)
    build = "__import__('studies.building.build').building.build.build_study"
    lab.evaluate(f"{build}.enqueue('Build', study_id=Study.named('later').pk).pk")
    eventually(lambda: query(lab, "SELECT done FROM inference_job") != [(0,)])
    arguments = ("--url", lab.url, "--participants", LISTENERS, "--concurrency", 8, "--drop-out", 0.1)
    listeners = lab.start("simulate", "speed", *arguments, stdout=subprocess.PIPE)
    chance = random.Random(1)
    for _ in range(KILLS):
        enough = saved(lab) + chance.randint(5, 40)
        while saved(lab) < enough:
            assert listeners.poll() is None
            time.sleep(0.01)
        kill_with_worker(server)
        server = lab.serve("--workers", 1)
    before = saved(lab)
    lab.run("backup", tmp_path / "live.zip")

    summary = json.loads(listeners.communicate(timeout=600)[0])
    assert summary["completed"] == LISTENERS
    assert saved(lab) == summary["acknowledged"] >= LISTENERS * TRIALS
    assert query(lab, "SELECT DISTINCT status, plays FROM studies_response") == [("answered", 1)]
    assert query(lab, "SELECT count(*), count(owner_id) FROM studies_slot WHERE pool = 'simulated'") == [
        (144, 144)
    ]
    eventually(lambda: query(lab, "SELECT state FROM inference_job") == [("done",)])
    assert query(lab, "SELECT attempts > 1 FROM inference_job") == [(1,)]

    restored = Install(tmp_path / "restored")
    restored.run("restore", tmp_path / "live.zip")
    assert before <= saved(restored) == query(restored, "SELECT sum(answered) FROM studies_participant")[0][0]


def test_a_restored_install_gives_the_same_report_and_is_never_overwritten_unasked(lab, tmp_path):
    if not saved(lab):
        lab.serve()
        lab.simulate("speed", 16)
    lab.run("backup", tmp_path / "backup.zip")
    assert "never replaces" in lab.run("backup", tmp_path / "backup.zip", fails=True)
    other = Install(tmp_path / "other")
    (tmp_path / "cut.zip").write_bytes((tmp_path / "backup.zip").read_bytes()[:100_000])
    assert "not a whole Listenlab backup" in other.run("restore", tmp_path / "cut.zip", fails=True)
    other.run("restore", tmp_path / "backup.zip")
    tables = []
    for install in (lab, other):
        install.run(
            "report", "speed", "--pool", "simulated", "--out", out := tmp_path / f"report-{install.port}"
        )
        tables.append({path.name: path.read_bytes() for path in Path(out, "tables").glob("*.csv")})
    assert tables[0] == tables[1]
    assert "conditions.csv" in tables[0]

    assert "--overwrite" in other.run("restore", tmp_path / "backup.zip", fails=True)
    other.run("restore", tmp_path / "backup.zip", "--overwrite")
    assert len(list(other.home.glob("before-restore-*.zip"))) == 1
    assert saved(other) == saved(lab)


def test_a_killed_job_worker_is_replaced(tmp_path):
    with Install(tmp_path) as install:
        server = install.serve("--workers", 1)

        def worker():
            listing = ["pgrep", "-P", str(server.pid), "-f", "listenlab worker"]
            return subprocess.run(listing, capture_output=True, text=True).stdout.split()

        first = eventually(worker)
        os.kill(int(first[0]), signal.SIGKILL)
        assert eventually(lambda: worker() not in ([], first), 30)
