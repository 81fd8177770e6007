import argparse
import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db.models import Count

from inference import command
from inference.corpora import LIBRISPEECH_SUBSETS, LIBRISPEECH_URL, fetch_librispeech
from inference.errors import UserError
from inference.models import Corpus
from inference.stored.importing import import_corpora

LIBRISPEECH_CREDIT = "LibriSpeech {} (Panayotov, Chen, Povey and Khudanpur 2015), CC BY 4.0."


def add_owner_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--owner", metavar="USERNAME", help="without one, only administrators see it")


def owner_named(username: str | None) -> Any:
    owner = get_user_model().objects.filter(username=username).first()
    if username and owner is None:
        raise UserError(f"there is no account “{username}”")
    return owner


class Command(command.Command):
    help = "Import, download or list corpora."
    needs_database = True

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("import", help="copy a folder, a zip or a manifest's files into the install")
        add.add_argument("path", type=Path)
        add.add_argument("--name", required=True)
        add.add_argument("--language", default="en")
        add.add_argument("--synthetic", action="store_true", help="label the speech as synthetic")
        add.add_argument("--credit", default="", help="source and licence, quoted in reports")
        add.add_argument(
            "--one-corpus", action="store_true", help="never take folders of the same sentences for systems"
        )
        add_owner_argument(add)
        fetch = actions.add_parser("fetch", help="download a subset of LibriSpeech and import it")
        fetch.add_argument("subset", nargs="?", default="test-clean", help=", ".join(LIBRISPEECH_SUBSETS))
        fetch.add_argument("--name", help="default: librispeech-SUBSET")
        fetch.add_argument("--url", default=LIBRISPEECH_URL, help="a mirror; default: %(default)s")
        add_owner_argument(fetch)
        actions.add_parser("list", help="show every corpus")

    def run(self, **options: Any) -> None:
        getattr(self, f"_{options['action']}")(options)

    def _import(self, options: dict[str, Any]) -> None:
        fields = {name: options[name] for name in ("name", "language", "synthetic", "credit")}
        self._bring_in(
            options["path"], split=not options["one_corpus"], owner=owner_named(options["owner"]), **fields
        )

    def _fetch(self, options: dict[str, Any]) -> None:
        subset, owner = options["subset"], owner_named(options["owner"])
        name = options["name"] or f"librispeech-{subset}"
        if Corpus.objects.filter(name=name).exists():
            raise UserError(f"there is a corpus “{name}” already; choose another with --name")
        with self.progress("Downloading") as progress:
            folder = fetch_librispeech(subset, settings.HOME / "downloads", options["url"], progress)
        self._bring_in(folder, split=False, owner=owner, name=name, credit=LIBRISPEECH_CREDIT.format(subset))
        shutil.rmtree(folder)

    def _bring_in(self, path: Path, **options: Any) -> None:
        with self.progress("Reading recordings") as progress:
            corpora, notes = import_corpora(path, progress, **options)
        self.warn(notes)
        for corpus in corpora:
            with_text = corpus.recordings.exclude(text="").count()
            self.stdout.write(
                f"Imported {corpus.recordings.count()} recordings as “{corpus}”, {with_text} with text."
            )

    def _list(self, options: dict[str, Any]) -> None:
        for corpus in Corpus.objects.annotate(size=Count("recordings")).order_by("name"):
            self.stdout.write(f"{corpus}\t{corpus.language}\t{corpus.size} recordings")
