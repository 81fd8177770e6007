"""Send simulated listeners through a running server."""

import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from inference.errors import UserError
from inference.progress import Progress, no_progress
from studies.simulation.client import Client
from studies.simulation.listener import Listener
from studies.tasks import TASKS
from studies.visits.stages import ORDER

SECONDS_TO_FIND_SERVER = 10


@dataclass
class Simulation:
    url: str
    slug: str
    entry_pass: str
    seed: int = 0
    drop_out: float = 0
    fetch_audio: bool = True
    completed: int = 0
    arrivals: int = 0
    latencies: list[float] = field(default_factory=list)
    _counting: threading.Lock = field(default_factory=threading.Lock)
    _stopping: threading.Event = field(default_factory=threading.Event)

    def run(self, participants: int, concurrency: int, progress: Progress = no_progress) -> dict[str, Any]:
        probe = Client(self.url)
        with closing(probe.connection):
            probe.request("GET", "/healthz", patience=SECONDS_TO_FIND_SERVER)
        started = time.perf_counter()
        with ThreadPoolExecutor(concurrency) as pool:
            try:
                pending = {pool.submit(self._until_one_finishes) for _ in range(participants)}
                while pending:
                    finished, pending = wait(pending, timeout=0.5, return_when="FIRST_EXCEPTION")
                    for future in finished:
                        future.result()
                    progress(self.completed, participants, "Simulated listeners")
            finally:
                self._stopping.set()
        seconds = time.perf_counter() - started
        return {
            "completed": self.completed,
            "dropped_out": self.arrivals - self.completed,
            "acknowledged": len(self.latencies),
            "answers_per_second": round(len(self.latencies) / seconds, 1),
            "p95_ms": round(1000 * sorted(self.latencies)[int(0.95 * len(self.latencies))], 1),
        }

    def _until_one_finishes(self) -> None:
        while not self._stopping.is_set():
            client = Client(self.url)
            with closing(client.connection):
                finished = self._visit(client)
            if finished:
                with self._counting:
                    self.completed += 1
                return

    def _visit(self, client: Client) -> bool:
        # One at a time, so that the nth listener gets the nth slot and a seed repeats its data.
        with self._counting:
            self.arrivals += 1
            listener = Listener(self.seed, self.arrivals)
            join = {"key": secrets.token_urlsafe(24), "consent": True, "entry_pass": self.entry_pass}
            joined = client.post(f"/api/join/{self.slug}", join)
        client.token, visit = joined["token"], joined["visit"]
        quits = listener.random.random() < self.drop_out
        quits_after = listener.random.randrange(visit["total"]) if quits else None
        visit = _send(client, *({"type": "stage", "stage": stage, "skip": True} for stage in ORDER[:-1]))
        while visit["trials"]:
            if visit["answered"] == quits_after or self._stopping.is_set():
                # Saying so frees the slot now; a person who vanishes frees it when the lease ends.
                _send(client, {"type": "leave"})
                return False
            visit = self._answer(client, listener, visit["trials"][0])
        return True

    def _answer(self, client: Client, listener: Listener, trial: dict[str, Any]) -> dict[str, Any]:
        answer = TASKS[trial["task"]].simulate(listener, trial | trial["truth"])
        plays = self._listen(client, trial, feedback=False)
        sent_at = time.perf_counter()
        visit = _send(client, *plays, {"type": "answer", "trial": trial["number"], "answer": answer})
        self.latencies.append(time.perf_counter() - sent_at)
        if feedback := visit["feedback"]:
            plays = self._listen(client, feedback, feedback=True)
            visit = _send(client, *plays, {"type": "feedback_done", "trial": trial["number"]})
        return visit

    def _listen(self, client: Client, trial: dict[str, Any], feedback: bool) -> list[dict[str, Any]]:
        for clip in trial["clips"] if self.fetch_audio else []:
            client.request("GET", clip["url"])
        return [
            {"type": "play", "trial": trial["number"], "clip": clip, "event": event, "feedback": feedback}
            for clip in range(len(trial["clips"]))
            for event in ("started", "ended")
        ]


def _send(client: Client, *events: dict[str, Any]) -> dict[str, Any]:
    reply = client.post("/api/visit/events", {"events": [e | {"key": secrets.token_hex(8)} for e in events]})
    for outcome in reply["outcomes"]:
        if outcome["outcome"] != "saved":
            raise UserError(f"the server did not save a simulated listener's event: {outcome}")
    return reply["visit"]
