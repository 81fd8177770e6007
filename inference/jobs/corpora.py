"""Slow work on corpora that the admin starts."""

from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from django.contrib.auth import get_user_model
from django.urls import reverse

from inference.corpora.archives import unpack_zip
from inference.errors import UserError
from inference.jobs import job_kind
from inference.models import Corpus
from inference.progress import Progress
from inference.recognisers import default_recogniser, load_recogniser
from inference.stored.importing import discard_files, import_corpora
from inference.stored.uploads import Upload


@job_kind("build")
def import_upload(
    progress: Progress, upload: str, owner_id: int, then: str = "", **fields: Any
) -> dict[str, Any]:
    """`then` is the page that takes the new corpus, if not its own."""
    owner = get_user_model().objects.filter(pk=owner_id).first()
    progress(0, 0, "Unpacking")
    with Upload(upload).opened() as folder:
        corpora, notes = import_corpora(
            _contents(folder, fields["language"]), progress, owner=owner, **fields
        )
    size = sum(corpus.recordings.count() for corpus in corpora)
    what = (
        f"{len(corpora)} systems ({', '.join(c.label for c in corpora)})" if corpora[0].system else corpora[0]
    )
    return {
        "next": f"{reverse(then)}?corpus={corpora[0].pk}" if then else corpora[0].get_absolute_url(),
        "success": f"Imported {size:,} recordings as {what}.",
        "warnings": notes,
    }


def _contents(folder: Path, language: str) -> Path:
    """Zips that were dropped beside a manifest, or one for each system, become folders."""
    zips = [path for path in folder.iterdir() if path.suffix.lower() == ".zip" and path.is_file()]
    if len(zips) == 1 and list(folder.iterdir()) == zips:
        return zips[0]
    for path in zips:
        unpacked = Path(mkdtemp(prefix=".", dir=folder))
        unpack_zip(path, unpacked, language)
        path.unlink()
        # A lone zip's paths stay as a manifest beside it would give them.
        moves = (
            {unpacked: path.stem} if len(zips) > 1 else {entry: entry.name for entry in unpacked.iterdir()}
        )
        for source, name in moves.items():
            if (folder / name).exists():
                raise UserError(f"{path.name}: the upload holds “{name}” twice. Leave one of them out.")
            source.rename(folder / name)
    while len(inside := [p for p in folder.iterdir() if p.name[0] != "."]) == 1 and inside[0].is_dir():
        folder = inside[0]
    return folder


@job_kind("build")
def draft_texts(progress: Progress, corpus_id: int) -> None:
    corpus = Corpus.objects.get(pk=corpus_id)
    blank = corpus.recordings.filter(text="")
    recordings = list(blank.exclude(flags__contains="silent"))
    model = default_recogniser(corpus.language)
    progress(0, len(recordings), f"Loading {model}")
    recogniser = load_recogniser(model)
    recogniser.check_language(corpus.language)
    texts = recogniser.transcribe_all((recording.audio() for recording in recordings), corpus.language)
    for done, (recording, text) in enumerate(zip(recordings, texts, strict=True), 1):
        # Only if still blank: someone may have typed the text meanwhile.
        blank.filter(pk=recording.pk).update(text=text.strip(), text_is_draft=bool(text.strip()))
        progress(done, len(recordings), f"Drafting with {model}")


@job_kind("build")
def discard_recordings(progress: Progress, files: list[str]) -> None:
    discard_files(files)
