"""1,000 simulated listeners arrive within a minute and answer every 10 s, requesting what a browser does.

python benchmarks/crowd.py [--building] [--slow-downloads 100]
"""

import argparse
import asyncio
import gc
import random
import resource
import subprocess
import time

from browser import Browser, waits
from harness import Install, install_with_study, percentile

from tests.installs import QUIET

LISTENERS, ARRIVING_SECONDS, TRIAL_SECONDS, RUN_SECONDS = 1000, 60, 10, 100

QUEUE_BUILD = (
    "from studies.building.build import build_study;"
    "build_study.enqueue('Build', study_id=Study.named('other').pk)"
)


async def listener(browser: Browser, until: float) -> None:
    await asyncio.sleep(random.uniform(0, ARRIVING_SECONDS))
    await browser.load_page()
    await browser.join()
    await browser.send("other events")
    for stage in ("sound_check", "instructions"):
        await browser.send("other events", {"type": "stage", "stage": stage})
    trial = 0
    while time.monotonic() + TRIAL_SECONDS < until:
        trial += 1
        answer_at = time.monotonic() + TRIAL_SECONDS
        await browser.send("other events", {"type": "play", "trial": trial, "event": "started"})
        await asyncio.sleep(answer_at - time.monotonic())
        answer = {"type": "answer", "trial": trial, "answer": {"text": "the kettle boiled over"}}
        await browser.send("answer", {"type": "play", "trial": trial, "event": "ended"}, answer)


async def stalled_download(browser: Browser, until: float) -> None:
    await asyncio.sleep(random.uniform(0, 10))
    visit = await browser.join()
    with browser.stall(visit["trials"][0]["clips"][0]["url"]):
        await asyncio.sleep(until - time.monotonic())


async def crowd(install: Install, slow_downloads: int) -> list[BaseException]:
    sizes = [len(file) for file in await Browser(install.port).load_page()]
    print(f"The first page is {sum(sizes) / 1000:.0f} kB in {len(sizes)} files, uncompressed.")
    until = time.monotonic() + RUN_SECONDS
    visits = [listener(Browser(install.port), until) for _ in range(LISTENERS)]
    visits += [stalled_download(Browser(install.port), until) for _ in range(slow_downloads)]
    return [error for error in await asyncio.gather(*visits, return_exceptions=True) if error]


def web_workers(server: subprocess.Popen) -> list[tuple[float, int]]:
    """The resident megabytes and the processor seconds of each."""
    listing = ["ps", "-o", "rss=,times=,args=", "--ppid", str(server.pid)]
    lines = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.splitlines()
    return [(int(row[0]) * 1024 / 1e6, int(row[1])) for row in map(str.split, lines) if "serve" in row]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--building", action="store_true", help="build and transcribe another study meanwhile"
    )
    parser.add_argument("--slow-downloads", type=int, default=0, help="this many clients stall in a download")
    options = parser.parse_args()
    random.seed(1)
    # A pause to collect this script's garbage would be counted as the server's.
    gc.disable()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    with install_with_study(LISTENERS + options.slow_downloads) as install:
        server = install.serve(**QUIET)
        if options.building:
            install.run("study", "create", "other", "--template", "adaptation", "--corpus", "speech")
            install.run("shell", "-c", QUEUE_BUILD)
        errors = asyncio.run(crowd(install, options.slow_downloads))
        megabytes, seconds = zip(*web_workers(server), strict=True)
        saved, jobs = install.evaluate(
            "[Response.objects.count(), Job.objects.values_list('state', 'message', 'done')]"
        )
    waits["all"] = [wait for own in waits.values() for wait in own]
    for kind, own in waits.items():
        p95, p99 = (1000 * percentile(own, share) for share in (0.95, 0.99))
        print(f"{kind:>12}: {len(own):6} requests, p95 {p95:6.1f} ms, p99 {p99:6.1f} ms")
    print(f"{len(errors)} errors {errors[:3]}; {saved} answers saved; jobs {jobs}")
    print(f"Largest web worker: {max(megabytes):.0f} MB")
    print(f"Processor time: {sum(seconds)} s in the web workers, {time.process_time():.0f} s in this script")


if __name__ == "__main__":
    main()
