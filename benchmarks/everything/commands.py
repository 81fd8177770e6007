"""A case for each command. They run in the folder of inputs.py, on a copy of install.py's install."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Case:
    name: str
    size: str
    """Of the usual input."""
    arguments: str
    """{out} is an empty folder, {n} the scale, {url} a running server and {made} the output of `needs`."""
    needs: str = ""
    server: Literal["", "listenlab", "mirror"] = ""
    until: Literal["exit", "healthy", "idle"] = "exit"
    empty_home: bool = False
    runs_model: bool = False


INSTALL, ANSWERS, DRAFT = "The install", "360 listeners", "200 sentences"
CASES = (
    Case("--help", "None", "--help"),
    Case(
        "createsuperuser", "An empty home", "createsuperuser --noinput --username a --email=", empty_home=True
    ),
    Case("serve, until it answers", INSTALL, "serve --bind 127.0.0.1:0", until="healthy"),
    Case("demo, until it answers", INSTALL, "demo --bind 127.0.0.1:0", until="healthy"),
    Case("worker, until it has found typos", ANSWERS, "worker", until="idle"),
    Case("backup", INSTALL, "backup {out}/backup.zip"),
    Case("restore", INSTALL, "restore {made}/backup.zip", needs="backup", empty_home=True),
    Case("corpus import", "80 sentences", "corpus import many --name new --synthetic"),
    Case("corpus fetch, from a local mirror", "80 sentences", "corpus fetch --url {url}", server="mirror"),
    Case("corpus list", INSTALL, "corpus list"),
    Case("study list", INSTALL, "study list"),
    Case("study create", "1,000 recordings", "study create new --template adaptation --corpus large"),
    Case("study clone", DRAFT, "study clone draft new"),
    Case("study open", DRAFT, "study open draft"),
    Case("study close", ANSWERS, "study close answered"),
    Case("study export", DRAFT, "study export draft --out {out}/study.yaml"),
    Case("study import", DRAFT, "study import {made}/study.yaml --slug new", needs="study export"),
    Case("study export --with-data", ANSWERS, "study export answered --out {out}/study.zip --with-data"),
    Case(
        "study import, with data",
        ANSWERS,
        "study import {made}/study.zip --slug new",
        needs="study export --with-data",
    ),
    Case("simulate", "1 listener", "simulate answered --url {url} --participants {n}", server="listenlab"),
    Case("report", ANSWERS, "report answered --out {out}"),
    Case("analyze", ANSWERS, "analyze responses.csv --out {out}"),
    Case("power", "10 trials", "power --effect 5 --trials {n}0 --items {n}0"),
    Case("process, with speed", "1 sentence", "process speech.wav {out}/out.wav speed:rate=2"),
    Case("process, a folder with pvoc", "80 sentences", "process many {out} pvoc:rate=2.5"),
    Case(
        "speedup --constant", "3 sentences, as video", "speedup lecture.mp4 {out}/a.mp4 --constant --speed 2"
    ),
    Case("speedup", "1 sentence", "speedup speech.wav {out}/out.wav --speed 2", runs_model=True),
    Case("transcribe", "3 sentences", "transcribe few", runs_model=True),
    Case("study build", "3 sentences, 2 conditions", "study build unbuilt", runs_model=True),
    Case("evaluate", "1 sentence", "evaluate few --every 3 --speed 2 --out {out}", runs_model=True),
    Case(
        "train",
        "3 sentences, 1 example",
        "train few --examples {n} --held-out 1 --out {out}/a.safetensors",
        runs_model=True,
    ),
    Case(
        "adapt",
        "1 position, 2 test sentences",
        "adapt many --steps vocode:channels=8 --mode self --clear 1 --degraded {n} --test-sentences 2 "
        "--out {out}/table.csv",
        runs_model=True,
    ),
)
