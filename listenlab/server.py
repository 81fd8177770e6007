"""gunicorn and the job worker, started and stopped together."""

import argparse
import gc
import os
import random
import resource
import socket
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import connection
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from inference.errors import UserError

# They mostly wait on listeners' sockets: see turns.py.
THREADS = 64
# With this much room, the kernel takes a whole clip at once and frees the thread.
SEND_BUFFER_BYTES = 2**21


def add_server_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT", help="default: %(default)s")
    parser.add_argument("--workers", type=int, default=min(os.cpu_count() or 2, 4), help="web processes")


def _choose_core(arbiter: Arbiter, worker: Any) -> None:
    taken = [other.core for other in arbiter.WORKERS.values()]
    # Ties are broken by chance, for when several servers share a machine.
    worker.core = min(os.sched_getaffinity(0), key=lambda core: (taken.count(core), random.random()))


def _keep_to_core(arbiter: Arbiter, worker: Any) -> None:
    """Its threads run one at a time anyway, and waking each other on different cores is slow."""
    os.sched_setaffinity(0, {worker.core})


class _Arbiter(Arbiter):
    def manage_workers(self) -> None:
        """gunicorn calls this about once a second."""
        super().manage_workers()
        if self.app.worker.poll() is not None:
            self.app.start_worker()


class Server(BaseApplication):
    def __init__(self, bind: str, workers: int) -> None:
        """Takes the port at once, so that a busy one is reported before any other work."""
        host, _, port = bind.rpartition(":")
        if not host or not port.isdecimal() or int(port) > 65535:
            raise UserError(f"--bind takes HOST:PORT, such as 127.0.0.1:8000, not “{bind}”")
        if workers < 1:
            raise UserError("--workers must be at least 1")
        family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
        try:
            self.socket = socket.create_server((host.strip("[]"), int(port)), family=family)
        except OSError as error:
            raise UserError(
                f"cannot listen on {bind}: {error.strerror}. Choose another with --bind."
            ) from error
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        host = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(host, host)
        settings.ALLOWED_HOSTS.append(host)
        self.local_url = f"http://{host}:{self.socket.getsockname()[1]}"
        self.url = settings.PUBLIC_URL or self.local_url
        self.workers = workers
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.socket.detach()}",
            "workers": self.workers,
            "worker_class": "gthread",
            "threads": THREADS,
            "worker_connections": 4000,
            "keepalive": 30,
            "graceful_timeout": 5,
            "preload_app": True,
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        if sys.platform == "linux":
            options |= {"pre_fork": _choose_core, "post_fork": _keep_to_core}
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        # Loaded before the fork, so that no first listener waits for them.
        import listenlab.urls  # noqa: F401
        from listenlab.wsgi import application

        # Otherwise each worker would stop now and then to look through all that for garbage.
        gc.freeze()
        return application

    def start_worker(self) -> None:
        # The worker watches this process, and so ends even if this one is killed.
        command = [sys.executable, "-m", "listenlab", "worker", "--parent", str(os.getpid())]
        self.worker = subprocess.Popen(command, process_group=0)

    def serve(self, when_ready: Callable[[], object]) -> None:
        self.start_worker()
        self.cfg.set("when_ready", lambda arbiter: when_ready())
        self.cfg.set("on_exit", lambda arbiter: self.worker.terminate())
        # A database connection must not cross a fork.
        connection.close()
        if hasattr(connection, "close_pool"):
            connection.close_pool()
        # A thousand listeners are more open sockets than the usual soft limit allows.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_000)), hard))
        _Arbiter(self).run()
