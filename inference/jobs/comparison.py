import tempfile
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage

from inference.jobs.kinds import job_kind
from inference.models.comparison import MAX_MINUTES, Comparison
from inference.progress import Progress
from inference.stored.storage import local_copy


@job_kind("build")
def make_comparison(progress: Progress, comparison_id: int) -> None:
    from inference.speedup.comparing import write_versions
    from inference.speedup.media import probe

    comparison = Comparison.objects.get(pk=comparison_id)
    with local_copy(str(comparison.upload.name)) as source, tempfile.TemporaryDirectory() as folder:
        media = probe(source, comparison.name, MAX_MINUTES)
        summary = write_versions(media, comparison.speed, Path(folder), progress)
        for path in Path(folder).iterdir():
            with path.open("rb") as file:
                default_storage.save(comparison.stored_name(path.name), File(file))
    # Deleted while its files were being saved: nobody else will remove them.
    if not Comparison.objects.filter(pk=comparison_id).update(summary=summary):
        comparison.delete_files()
