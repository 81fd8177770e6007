"""PostgreSQL, Redis and an S3 store, all real, shared by machines that share no folder."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.installs import DEMO_SPEECH, QUIET, Install, answers, eventually, free_port, program, running


@pytest.fixture(scope="module")
def postgres():
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder, **QUIET}
        subprocess.run(
            [program("initdb"), "-U", "lab", "-E", "UTF8", "--no-sync", "data"], check=True, **options
        )
        with running(
            [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", folder], **options
        ) as server:
            ready = [program("pg_isready"), "-h", "127.0.0.1", "-p", str(port)]
            eventually(lambda: subprocess.run(ready, **QUIET).returncode == 0)
            yield f"postgres://lab@127.0.0.1:{port}/postgres"
            server.send_signal(subprocess.signal.SIGQUIT)
            server.wait()


@pytest.fixture
def variables(postgres, tmp_path):
    redis_port, s3_port, key = free_port(), free_port(), secrets.token_hex(16)
    # MinIO takes a folder that exists at its start as a bucket.
    (tmp_path / "s3" / "lab").mkdir(parents=True)
    minio = {
        "MINIO_ROOT_USER": "lab",
        "MINIO_ROOT_PASSWORD": key,
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
    }
    with (
        running(
            [program("redis-server"), "--bind", "127.0.0.1", "--port", redis_port], cwd=tmp_path, **QUIET
        ),
        running(
            [program("minio"), "server", "--address", f"127.0.0.1:{s3_port}", tmp_path / "s3"],
            env=os.environ | minio,
            **QUIET,
        ),
    ):
        eventually(lambda: answers(f"http://127.0.0.1:{s3_port}/minio/health/cluster"))
        yield {
            "DATABASE_URL": postgres,
            "REDIS_URL": f"redis://127.0.0.1:{redis_port}",
            "LISTENLAB_S3_BUCKET": "lab",
            "LISTENLAB_SECRET_KEY": secrets.token_hex(32),
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3_port}",
            "AWS_ACCESS_KEY_ID": "lab",
            "AWS_SECRET_ACCESS_KEY": key,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }


def test_slots_answers_and_jobs_hold_on_postgresql(postgres):
    tests = Path(__file__).parents[1]
    files = [
        "studies/test_slots.py",
        "studies/test_visit_api.py",
        "studies/test_recruiting.py",
        "admin/test_study_archives.py",
        "inference/test_jobs.py",
    ]
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        *(tests / file for file in files),
    ]
    done = subprocess.run(
        command, env=os.environ | {"DATABASE_URL": postgres}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_a_study_runs_across_two_machines_and_moves_to_sqlite(variables, tmp_path):
    with ExitStack() as stack:
        first, second = machines = [
            stack.enter_context(Install(tmp_path / name, **variables)) for name in "ab"
        ]
        starting = first.start("corpus", "import", DEMO_SPEECH, "--name", "speech", "--synthetic", **QUIET)
        second.serve("--workers", 1)
        first.serve("--workers", 1)
        assert starting.wait() == 0
        second.run(
            "study",
            "create",
            "s",
            "--template",
            "speed-intelligibility",
            "--corpus",
            "speech",
            "--recogniser",
            "none",
        )

        def finish(job):
            first.evaluate(
                f"__import__('importlib').import_module('{job[0]}').{job[1]}.enqueue('Job', {job[2]}).pk"
            )
            jobs = "Job.objects.values_list('state', 'error')"
            eventually(lambda: second.evaluate(jobs)[0][0] not in ("queued", "running"), 300)
            assert second.evaluate(jobs)[0] == ["done", ""]

        finish(("studies.building.build", "build_study", "study_id=1"))
        crowds = [
            machine.start(
                "simulate",
                "s",
                "--url",
                machine.url,
                "--participants",
                8,
                "--drop-out",
                0.2,
                stdout=subprocess.PIPE,
            )
            for machine in machines
        ]
        acknowledged = sum(json.loads(crowd.communicate()[0])["acknowledged"] for crowd in crowds)
        finish(("analysis.jobs", "report_study", "study_id=1, pool='simulated'"))
        facts = "[Response.objects.count(), Slot.objects.exclude(owner=None).count(), Report.objects.count()]"
        assert first.evaluate(facts) == [acknowledged, 16, 1]
        assert not any(
            (machine.home / name).exists() for machine in machines for name in ("files", "queue.sqlite3")
        )

        second.run("backup", tmp_path / "backup.zip")
        laptop = Install(tmp_path / "laptop")
        laptop.run("restore", tmp_path / "backup.zip")
        assert laptop.evaluate(facts) == [acknowledged, 16, 1]
        first.run("restore", tmp_path / "backup.zip", "--overwrite")
        everything = "[(r.pk, r.answer, r.saved_at.isoformat()) for r in Response.objects.order_by('pk')]"
        assert first.evaluate(everything) == laptop.evaluate(everything)
