"""Running the real command, from its start to its end, and measuring it."""

import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.everything.commands import CASES, Case
from benchmarks.everything.results import Result, Workspace, peak_megabytes

LISTENLAB = [sys.executable, "-m", "listenlab"]
MIRROR = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]


def environment(home: Path) -> dict[str, str]:
    return os.environ | {"LISTENLAB_HOME": str(home), "PYTHONPATH": str(Path(__file__).parents[2])}


def call(home: Path, function: str, *arguments: object) -> None:
    """One of this package's functions, in a process that has Django set up on `home`."""
    module, name = function.split(".")
    code = f"from {__package__}.{module} import {name}; {name}(*{arguments!r})"
    if status := subprocess.call([*LISTENLAB, "shell", "--no-imports", "-c", code], env=environment(home)):
        sys.exit(status)


def time_command(case: Case, space: Workspace) -> None:
    if case.needs and case.needs not in space.results():
        time_command(next(other for other in CASES if other.name == case.needs), space)
    out = space.output_of(case.name)
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    log, values = Path(f"{out}.log"), {"out": out, "made": space.output_of(case.needs), "n": space.scale}
    with ExitStack() as stack:
        home = stack.enter_context(space.spare_home(case.empty_home))
        where = {"env": environment(home), "cwd": space.inputs}
        if case.server:
            program = MIRROR if case.server == "mirror" else [*LISTENLAB, "serve", "--bind", "127.0.0.1:0"]
            server_log = Path(f"{out}.server.log")
            server = stack.enter_context(_running(program, server_log, **where))
            values["url"] = _wait(server, server_log, _address, server_log)
        if case.until == "idle":
            call(home, "install.queue_a_job")
        command = [*LISTENLAB, *(word.format(**values) for word in case.arguments.split())]
        start = time.perf_counter()
        process = stack.enter_context(_running(command, log, **where))
        if case.until == "exit":
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            if status:
                sys.exit(f"“{case.name}” failed:\n{log.read_text()}")
        else:
            _wait(process, log, *((_is_idle, home) if case.until == "idle" else (_is_healthy, log)))
            wall = time.perf_counter() - start
            process.terminate()
            usage = os.wait4(process.pid, 0)[2]
    table = "Commands that run a speech model" if case.runs_model else "Commands"
    cpu = usage.ru_utime + usage.ru_stime
    space.record(case.name, Result(table, case.size, wall, cpu, peak_megabytes(usage)))


@contextmanager
def _running(command: Sequence[str], log: Path, **where: Any) -> Iterator[subprocess.Popen]:
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file, **where) as process:
        try:
            yield process
        finally:
            process.terminate()


def _wait(process: subprocess.Popen, log: Path, check: Any, subject: Path) -> Any:
    deadline = time.monotonic() + 300
    while not (found := check(subject)):
        if process.poll() is not None or time.monotonic() > deadline:
            sys.exit(f"{process.args} did not get ready:\n{log.read_text()}")
        time.sleep(0.02)
    return found


def _address(log: Path) -> str | None:
    found = re.search(r"http://127\.0\.0\.1:\d+", log.read_text())
    return found and found[0]


def _is_healthy(log: Path) -> bool:
    """Not with urllib, whose 10 MB would count towards every later command's peak."""
    if not (url := _address(log)):
        return False
    with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), timeout=60) as server:
        server.sendall(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")
        return b" 200 " in server.recv(100)


def _is_idle(home: Path) -> bool:
    with closing(sqlite3.connect(home / "listenlab.sqlite3")) as database:
        state, error = database.execute("SELECT state, error FROM inference_job ORDER BY id DESC").fetchone()
    if state == "failed":
        sys.exit(f"The worker's job failed: {error}")
    return state == "done"
