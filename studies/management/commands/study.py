import argparse
from pathlib import Path
from typing import Any

from django.conf import settings

from inference import command
from inference.errors import UserError
from inference.management.commands.corpus import add_owner_argument, owner_named
from inference.models import Corpus
from inference.outputs import draft_of
from inference.tabular import read_text
from studies.building.build import build_study
from studies.building.design import Design
from studies.building.lifecycle import close_study, open_study
from studies.building.warnings import design_warnings
from studies.models import Study
from studies.recruiting.links import recruiting_link
from studies.study_templates import TEMPLATES, create_study
from studies.transfer import archive_of, clone_study, study_from_archive, study_from_yaml, yaml_of
from studies.transfer.references import References


class Command(command.Command):
    help = "Create, import, export, clone, build, open or close a study."
    needs_database = True

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="make a draft from a template")
        create.add_argument("slug")
        create.add_argument("--template", required=True, help=", ".join(TEMPLATES))
        create.add_argument("--corpus", required=True, action="append", help="repeat it for a second corpus")
        create.add_argument("--seed", type=int, help="fixes the choice of sentences and their orders")
        create.add_argument(
            "--language",
            default="",
            choices=[code for code, _ in settings.LANGUAGES],
            help="of the listeners' pages (default: the corpus's, or else en)",
        )
        create.add_argument(
            "--recogniser", action="append", help="a model that hears the stimuli too (repeatable), or none"
        )
        add_owner_argument(create)
        bring = actions.add_parser("import", help="make a study from a YAML file or an archive")
        bring.add_argument("file", type=Path)
        bring.add_argument("--slug", default="", help="instead of the file's own")
        add_owner_argument(bring)
        export = actions.add_parser("export", help="print the design as YAML, or write it or an archive")
        export.add_argument("slug")
        export.add_argument("--out", type=Path, help="FILE.yaml, or FILE.zip for an archive with the audio")
        export.add_argument("--with-data", action="store_true", help="put the answers in the archive too")
        clone = actions.add_parser("clone", help="make a draft with the same design")
        clone.add_argument("slug")
        clone.add_argument("new_slug")
        add_owner_argument(clone)
        actions.add_parser("list", help="show every study and its state")
        for name, text in (
            ("build", "make the stimuli and the recognisers' transcripts"),
            ("open", "freeze the design and let listeners in"),
            ("close", "turn new listeners away"),
        ):
            actions.add_parser(name, help=text).add_argument("slug")

    def run(self, **options: Any) -> None:
        getattr(self, f"_{options['action']}")(options)

    def _create(self, options: dict[str, Any]) -> None:
        corpora = [Corpus.named(name) for name in options["corpus"]]
        fields = {} if options["seed"] is None else {"seed": options["seed"]}
        if options["recogniser"]:
            fields["recognisers"] = "\n".join(name for name in options["recogniser"] if name != "none")
        owner = owner_named(options["owner"])
        study, warnings = create_study(
            options["slug"], options["template"], corpora, options["language"], **fields
        )
        study.owners.set([owner] if owner else [])
        self._created(study, warnings)

    def _import(self, options: dict[str, Any]) -> None:
        path, owner, slug = options["file"], owner_named(options["owner"]), options["slug"]
        if path.suffix.lower() != ".zip":
            return self._created(study_from_yaml(read_text(path), path.name, References(owner), slug), [])
        with self.progress("Importing") as progress:
            self._created(*study_from_archive(path, progress, owner, slug))

    def _export(self, options: dict[str, Any]) -> None:
        study, out = Study.named(options["slug"]), options["out"]
        is_archive = out is not None and out.suffix.lower() == ".zip"
        if options["with_data"] and not is_archive:
            raise UserError("--with-data needs an archive: add --out FILE.zip")
        if out is None:
            return self.stdout.write(yaml_of(study), ending="")
        if out.exists():
            raise UserError(f"{out}: exists already. Choose another name.")
        with draft_of(out) as draft, draft.open("wb") as file:
            file.writelines(
                archive_of(study, options["with_data"]) if is_archive else [yaml_of(study).encode()]
            )
        self.stdout.write(f"Wrote {out}.")

    def _clone(self, options: dict[str, Any]) -> None:
        self._created(
            *clone_study(Study.named(options["slug"]), options["new_slug"], owner_named(options["owner"]))
        )

    def _created(self, study: Study, warnings: list[str]) -> None:
        self.warn(warnings)
        next_step = f"report {study.slug} --out DIR" if study.is_frozen else f"study build {study.slug}"
        self.stdout.write(f"Created “{study.slug}”. Next: listenlab {next_step}")

    def _list(self, options: dict[str, Any]) -> None:
        for study in Study.objects.all():
            self.stdout.write(f"{study.slug}\t{study.state}\t{study.title}")

    def _build(self, options: dict[str, Any]) -> None:
        study = Study.named(options["slug"])
        with self.progress("Building") as progress:
            build_study.run(progress, study_id=study.pk)
        self.warn(design_warnings(Design(study)))
        self.stdout.write(f"Built “{study.slug}”.")

    def _open(self, options: dict[str, Any]) -> None:
        study = Study.named(options["slug"])
        open_study(study)
        self.stdout.write(f"“{study.slug}” is open at {recruiting_link(study)}")

    def _close(self, options: dict[str, Any]) -> None:
        close_study(Study.named(options["slug"]))
        self.stdout.write(f"“{options['slug']}” is closed. Listeners under way can still finish.")
