"""Recordings and their texts, from folders, zips and manifests as people have them."""

from inference.audio.files import AUDIO_SUFFIXES
from inference.corpora.inspection import RecordingInfo, inspect_recording
from inference.corpora.librispeech import LIBRISPEECH_SUBSETS, LIBRISPEECH_URL, fetch_librispeech
from inference.corpora.opening import open_corpus, open_inspected
from inference.corpora.source import SourceCorpus, SourceRecording
from inference.corpora.systems import split_systems

__all__ = [
    "AUDIO_SUFFIXES",
    "LIBRISPEECH_SUBSETS",
    "LIBRISPEECH_URL",
    "RecordingInfo",
    "SourceCorpus",
    "SourceRecording",
    "fetch_librispeech",
    "inspect_recording",
    "open_corpus",
    "open_inspected",
    "split_systems",
]
