"""Make stimuli, served files and transcripts. Each is saved as it is made, and never made twice."""

import hashlib
import io
import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Literal

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from inference.audio import Audio, write_wav
from inference.errors import UserError
from inference.models import Asset, Recording, Rendition, Stimulus, Transcript
from inference.progress import Progress
from inference.recognisers import load_recogniser, model_revision
from inference.steps import Chain

# The level of ITU-T P.808, which leaves ordinary speech its peaks.
LEVEL_DBFS = -26
CEILING_DBFS = -0.5
# Coarse, so that changing one condition seldom changes the gain, and with it every served file.
GAIN_STEP_DB = 3


def make_stimuli(wanted: Sequence[tuple[Recording, Chain]], progress: Progress) -> list[Stimulus]:
    fingerprints = {str(chain): chain for _, chain in wanted}
    fingerprint = cache(lambda steps: fingerprints[steps].fingerprint(Asset.path_of))
    keys = [_key(recording, fingerprint(str(chain))) for recording, chain in wanted]
    made = Stimulus.objects.defer("time_map").in_bulk(keys, field_name="key")
    missing = {key: pair for key, pair in zip(keys, wanted, strict=True) if key not in made}
    levelled = lru_cache(maxsize=1)(lambda recording: recording.audio().at_rms(10 ** (LEVEL_DBFS / 20)))
    for done, (key, (recording, chain)) in enumerate(
        sorted(missing.items(), key=lambda job: job[1][0].pk), 1
    ):
        try:
            audio = chain.apply(levelled(recording), _seed(recording), Asset.path_of)
        except UserError as error:
            raise UserError(f"{recording.name}, with “{chain}”: {error}") from error
        details = {
            "file": _store(f"stimuli/{key[:2]}/{key}.wav", _wav(audio, "FLOAT")),
            "steps": str(chain),
            "duration": audio.duration,
            "peak": audio.peak,
            "time_map": None if audio.time_map is None else audio.time_map.round(4).tolist(),
        }
        made[key] = Stimulus.objects.get_or_create(key=key, defaults=details)[0]
        progress(done, len(missing), "Making stimuli")
    return [made[key] for key in keys]


def common_gain_db(stimuli: Iterable[Stimulus]) -> int:
    """One gain for all: if any would clip, every one is lowered."""
    peak_dbfs = 20 * math.log10(max([1e-9, *(stimulus.peak for stimulus in stimuli)]))
    return min(0, GAIN_STEP_DB * math.floor((CEILING_DBFS - peak_dbfs) / GAIN_STEP_DB))


def make_renditions(stimuli: Sequence[Stimulus], gain_db: int, progress: Progress) -> list[Rendition]:
    made = {r.stimulus_id: r for r in Rendition.objects.filter(gain_db=gain_db, stimulus__in=set(stimuli))}
    missing = [stimulus for stimulus in dict.fromkeys(stimuli) if stimulus.pk not in made]
    for done, stimulus in enumerate(missing, 1):
        # 16-bit WAV is the one lossless format that every browser decodes.
        data = _wav(stimulus.audio().scaled(10 ** (gain_db / 20)), "PCM_16")
        details = {
            "file": _store(f"served/{stimulus.key[:2]}/{stimulus.key}{gain_db:+d}dB.wav", data),
            "sha256": hashlib.sha256(data).hexdigest(),
        }
        made[stimulus.pk], _ = Rendition.objects.get_or_create(
            stimulus=stimulus, gain_db=gain_db, defaults=details
        )
        progress(done, len(missing), "Setting levels")
    return [made[stimulus.pk] for stimulus in stimuli]


def make_transcripts(renditions: Sequence[Rendition], model: str, language: str, progress: Progress) -> None:
    identity = {"model": model, "revision": model_revision(model), "language": language}
    heard = Transcript.objects.filter(rendition__in=set(renditions), **identity)
    heard_ids = set(heard.values_list("rendition", flat=True))
    missing = [rendition for rendition in dict.fromkeys(renditions) if rendition.pk not in heard_ids]
    if not missing:
        return
    progress(0, len(missing), f"Loading {model}")
    recogniser = load_recogniser(model)
    recogniser.check_language(language)
    texts = recogniser.transcribe_all((rendition.audio() for rendition in missing), language)
    for done, (rendition, text) in enumerate(zip(missing, texts, strict=True), 1):
        Transcript.objects.get_or_create(rendition=rendition, defaults={"text": text}, **identity)
        progress(done, len(missing), f"Transcribing with {model}")


def _seed(recording: Recording) -> int:
    """Each recording has noise of its own, and the same in every study, so that studies share stimuli."""
    return int(recording.sha256[:15], 16)


def _key(recording: Recording, fingerprint: str) -> str:
    return hashlib.sha256(
        f"{recording.sha256} {LEVEL_DBFS} {fingerprint} {_seed(recording)}".encode()
    ).hexdigest()


def _wav(audio: Audio, subtype: Literal["PCM_16", "FLOAT"]) -> bytes:
    buffer = io.BytesIO()
    write_wav(buffer, audio, subtype)
    return buffer.getvalue()


def _store(name: str, data: bytes) -> str:
    return default_storage.save(name, ContentFile(data))
