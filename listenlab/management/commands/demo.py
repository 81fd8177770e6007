import argparse
from typing import Any

from inference import command
from listenlab.demo import USERNAME, demo_studies, new_demo_password, queue_the_rest
from listenlab.server import Server, add_server_arguments
from studies.recruiting.links import listener_path


class Command(command.Command):
    help = "Start Listenlab with three example studies, on synthetic speech and with simulated listeners."
    needs_database = True

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_server_arguments(parser)

    def run(self, **options: Any) -> None:
        server = Server(options["bind"], options["workers"])
        self.stderr.write("Preparing the first study…", style_func=str)
        studies = demo_studies()
        queue_the_rest(studies, server.local_url)
        links = "\n".join(
            f"  {server.url}{listener_path(study)}{'' if study.is_frozen else '  (opens once it is built)'}"
            for study in studies
        )
        greeting = (
            f"\nTake part as a listener (the speech is synthetic):\n{links}\n\n"
            f"Admin:     {server.url}/admin/\nUser:      {USERNAME}\nPassword:  {new_demo_password()}\n\n"
            "Simulated listeners and reports arrive in the admin within minutes. The first run downloads\n"
            "a speech recogniser (380 MB). Ctrl-C stops the demo."
        )
        server.serve(lambda: print(greeting, flush=True))
