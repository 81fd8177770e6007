"""The `listenlab` command. It lists the commands without loading Django, so help is instant."""

import atexit
import gc
import os
import sys

HELP = """\
usage: listenlab COMMAND [options]      (listenlab COMMAND --help explains one)

Run the platform
  demo          Start with three example studies, simulated listeners and reports
  serve         Start the web server and the job worker
  worker        Start a job worker alone
  createsuperuser
                Make an account for the admin
  backup        Write everything to one file
  restore       Load a backup

Run a study
  corpus        Import, fetch or list recordings
  study         Create, build, open, close, clone, import or export a study
  simulate      Fill a study with simulated listeners
  report        Write a study's report
  power         Estimate how many listeners a design needs
  analyze       Write a report from any response table

Work with speech
  process       Apply audio steps to files or folders
  speedup       Speed up audio or video with AIx Speed
  transcribe    Transcribe files with a recogniser
  train         Train an AIx Speed adjuster
  evaluate      Compare AIx Speed with constant speed
  adapt         Let a recogniser adapt to degraded speech

All state lives in the folder named by LISTENLAB_HOME.\
"""
SERVERS = ("demo", "serve", "worker")


def main() -> None:
    if sys.argv[1:] in ([], ["--help"], ["-h"], ["help"]):
        print(HELP)
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "listenlab.settings"
    # A spinning OpenMP thread starves its sibling whenever anything else needs a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if sys.argv[1] not in SERVERS:
        # Searching the imported modules for garbage, as they load and at exit, took 30 % of a short command.
        gc.set_threshold(2000, 10, 100)
        atexit.register(gc.freeze)
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(["listenlab", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)
