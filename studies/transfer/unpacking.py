"""Bring in an archive. Nothing in it is trusted: audio is decoded, and files are stored by their content."""

import hashlib
import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, transaction
from django.db.models import QuerySet

from inference.corpora import AUDIO_SUFFIXES, SourceRecording
from inference.corpora.archives import unpack_zip
from inference.corpora.inspection import inspect_recordings
from inference.errors import UserError
from inference.jobs import job_kind
from inference.models import Asset, Corpus, Recording
from inference.progress import Progress, no_progress
from inference.steps import file_digest
from inference.stored.importing import recording_row, store_files
from inference.stored.uploads import Upload
from inference.tabular import read_text
from studies.models import Study
from studies.transfer.packing import CORPUS_FIELDS
from studies.transfer.parts import FORMAT
from studies.transfer.reading import study_from_yaml
from studies.transfer.records import Records
from studies.transfer.references import References, visible

DAMAGE = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
    RecursionError,
    ValidationError,
    IntegrityError,
    DataError,
)


@job_kind("build")
def import_archive(progress: Progress, upload: str, owner_id: int, slug: str = "") -> dict[str, Any]:
    owner = get_user_model().objects.get(pk=owner_id)
    with Upload(upload).opened() as folder:
        study, warnings = study_from_archive(next(folder.rglob("*.*")), progress, owner, slug)
    return {"next": study.get_absolute_url(), "success": f"Imported “{study.slug}”.", "warnings": warnings}


def study_from_archive(
    path: Path, progress: Progress = no_progress, owner: Any = None, slug: str = ""
) -> tuple[Study, list[str]]:
    """A draft; or, from an archive with data, the study as it stood, but closed."""
    with TemporaryDirectory(prefix="listenlab-") as scratch:
        folder = unpack_zip(path, Path(scratch), "en")
        files = {str(file.relative_to(folder)): file for file in folder.rglob("*") if file.is_file()}
        if not {"archive.json", "study.yaml"} <= files.keys():
            raise UserError(f"{path.name}: not a study's archive. Recordings alone are uploaded as a corpus.")
        try:
            return _import(files, progress, References(owner, drops_studies=True), slug)
        except DAMAGE as error:
            raise UserError(
                f"{path.name}: the archive is damaged ({type(error).__name__}: {error})."
            ) from error


def _import(
    files: dict[str, Path], progress: Progress, references: References, slug: str
) -> tuple[Study, list[str]]:
    contents = json.loads(read_text(files["archive.json"]))
    if contents["listenlab"] != FORMAT:
        raise UserError(f"archive.json: this release reads format {FORMAT}. Update Listenlab.")
    # The slow work comes first, so that listeners of other studies never wait for the database.
    corpora = [_read_corpus(entry, files, progress) for entry in contents["corpora"]]
    records = Records(files, progress) if contents["with_data"] else None
    assets = [(entry, files[f"files/{entry['file']}"]) for entry in contents["assets"]]
    with transaction.atomic():
        references.corpora = {corpus.name: _keep_corpus(corpus, rows, references) for corpus, rows in corpora}
        references.assets = {
            (e["kind"], e["name"]): _keep_asset(e, file, references.user) for e, file in assets
        }
        study = study_from_yaml(read_text(files["study.yaml"]), "study.yaml", references, slug)
        if records:
            records.restore(study, contents["is_built"])
    return Study.objects.get(pk=study.pk), references.warnings


def _read_corpus(
    entry: dict[str, Any], files: dict[str, Path], progress: Progress
) -> tuple[Corpus, list[Recording]]:
    corpus = Corpus(**{name: entry[name] for name in CORPUS_FIELDS})
    corpus.clean_fields()
    sources = [
        SourceRecording(r["name"], files[f"files/{r['file']}"], r["text"], r["speaker"], r["name"])
        for r in entry["recordings"]
    ]
    infos, problems = inspect_recordings(sources, progress)
    problems += [
        f"{s.name}: not an audio file." for s in sources if s.path.suffix.lower() not in AUDIO_SUFFIXES
    ]
    if problems:
        raise UserError.of(problems)
    rows = [recording_row(corpus, source, info) for source, info in zip(sources, infos, strict=True)]
    for row, described in zip(rows, entry["recordings"], strict=True):
        row.text_is_draft = described["text_is_draft"]
        row.clean_fields(exclude=["corpus"])
    store_files({row.file: source.path for row, source in zip(rows, sources, strict=True)})
    return corpus, rows


def _namesakes(model: Any, name: str, user: Any) -> QuerySet:
    return visible(model, user).filter(name__regex=rf"^{re.escape(name)}(-[0-9]+)?$")


def _keep_corpus(corpus: Corpus, rows: list[Recording], references: References) -> Corpus:
    """The reader's corpus if it holds the very same recordings, as after an earlier import, or a new one."""
    same = ("name", "sha256", "text", "speaker")
    wanted = {tuple(getattr(row, name) for name in same) for row in rows}
    for existing in _namesakes(Corpus, corpus.name, references.user).filter(language=corpus.language):
        if wanted <= set(existing.recordings.values_list(*same)):
            return existing
    if Corpus.objects.filter(name=corpus.name).exists():
        taken, corpus.name = corpus.name, Corpus.free_name("name", corpus.name)
        references.warnings.append(f"The corpus “{taken}” is called “{corpus}” here, as its name was taken.")
    corpus.save()
    corpus.owners.set([references.user] if references.user else [])
    Recording.objects.bulk_create(rows, batch_size=500)
    return corpus


def _keep_asset(entry: dict[str, Any], file: Path, owner: Any) -> str:
    kind, name, digest = entry["kind"], entry["name"], file_digest(file)
    for existing in _namesakes(Asset, name, owner).filter(kind=kind):
        with default_storage.open(existing.file.name) as stored:
            if hashlib.file_digest(stored, "sha256").hexdigest() == digest:
                return existing.name
    asset = Asset(kind=kind, name=Asset.free_name("name", name, kind=kind))
    asset.clean_fields(exclude=["file"])
    with file.open("rb") as content:
        asset.file.save(name, content)  # type: ignore[arg-type]
    asset.owners.set([owner] if owner else [])
    return asset.name
