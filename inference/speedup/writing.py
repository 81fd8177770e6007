"""The second pass: sound, picture and embedded subtitles, rendered into one file."""

import heapq
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import soundfile
from av.container import OutputContainer

from inference.audio import Audio, Samples
from inference.audio.clip import FULL_SCALE
from inference.audio.writing import quantised
from inference.audio.wsola import render_blocks
from inference.errors import UserError
from inference.outputs import draft_of
from inference.progress import Progress, no_progress
from inference.speedup.formats import Format, format_for
from inference.speedup.media import Media, Sound, sound_frame
from inference.speedup.picture import picture_track
from inference.speedup.subtitles import subtitle_track
from inference.speedup.timing import Timing

BITS_PER_CHANNEL_SECOND = 96_000
# By channel count: the one placing of each that every encoder takes.
LAYOUTS = ("mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1")
WAV_MAX_BYTES = 2**32 - 2**10


def write_retimed(
    media: Media, timing: Timing, target: Path, progress: Progress = no_progress, max_side: int | None = None
) -> list[str]:
    """Write the media along the time map. Returns notes on whatever could not be kept."""
    form, notes = format_for(target, media), []
    if media.sound_tracks > 1:
        notes.append(f"Only the main one of its {media.sound_tracks} sound tracks was kept.")
    if timing.peak > 1:
        notes.append(
            f"The sound was lowered by {20 * np.log10(timing.peak):.2f} dB, so that it does not clip."
        )

    def report(seconds: float) -> None:
        progress(int(min(seconds, timing.output_seconds)), int(timing.output_seconds) + 1, "Seconds written")

    try:
        with draft_of(target) as draft:
            if media.sound and not form.sound:
                for seconds in write_sound_file(draft, form, media, media.sound, timing):
                    report(seconds)
                return notes
            options = {"movflags": "faststart"} if form.container in ("mp4", "mov", "ipod") else {}
            with av.open(str(draft), "w", form.container, container_options=options) as output:
                tracks = []
                if media.picture and form.picture:
                    tracks.append(
                        picture_track(output, form.picture, media, media.picture, timing.time_map, max_side)
                    )
                if media.sound:
                    tracks.append(encoded_sound(output, form.sound, media, media.sound, timing, notes))
                if form.picture:
                    tracks.append(subtitle_track(output, media, timing.time_map, notes))
                # In order of time, or the muxer would hold one whole track while it waits for another.
                for seconds, packets in heapq.merge(*tracks, key=lambda timed: timed[0]):
                    output.mux(packets)
                    report(seconds)
    except (av.FFmpegError, soundfile.LibsndfileError) as error:
        cause = error.strerror if isinstance(error, av.FFmpegError) else error.error_string
        raise UserError(f"{target}: could not be written ({cause}).") from error
    return notes


def rendered(media: Media, sound: Sound, timing: Timing) -> Iterator[tuple[float, Samples]]:
    """Blocks of the result's sound, a second at most, each with its start in seconds."""
    gain, frames = FULL_SCALE / timing.peak if timing.peak > 1 else 1, 0
    for piece in render_blocks(media.sound_blocks(), sound.rate, timing.time_map):
        for start in range(0, len(piece), sound.rate):
            block = Audio(piece[start : start + sound.rate], sound.rate).scaled(gain).samples
            yield frames / sound.rate, block
            frames += len(block)


def write_sound_file(path: Path, form: Format, media: Media, sound: Sound, timing: Timing) -> Iterator[float]:
    size = timing.output_seconds * sound.rate * sound.channels * sound.bits / 8
    container = "RF64" if form.container == "WAV" and size > WAV_MAX_BYTES else form.container
    subtype = "VORBIS" if container == "OGG" else f"PCM_{sound.bits}"
    with soundfile.SoundFile(path, "w", sound.rate, sound.channels, subtype, format=container) as file:
        for seconds, block in rendered(media, sound, timing):
            file.write(block if container == "OGG" else quantised(block, sound.bits))
            yield seconds


def encoded_sound(
    output: OutputContainer, codec: str, media: Media, sound: Sound, timing: Timing, notes: list[str]
) -> Iterator[tuple[float, list[av.Packet]]]:
    """Adds an audio stream at once, and returns its packets with the time that each step reaches."""
    rates = av.Codec(codec, "w").audio_rates or [sound.rate]
    rate = min((rate for rate in rates if rate >= sound.rate), default=max(rates))
    if rate != sound.rate:
        notes.append(f"This kind of file cannot hold {sound.rate} Hz, so its sound is at {rate} Hz.")
    layout = LAYOUTS[sound.channels - 1]
    stream = output.add_stream(codec, rate, layout=layout)
    assert isinstance(stream, av.AudioStream)
    stream.bit_rate = min(BITS_PER_CHANNEL_SECOND, 4 * rate) * sound.channels

    def packets() -> Iterator[tuple[float, list[av.Packet]]]:
        for seconds, block in rendered(media, sound, timing):
            frame = sound_frame(block, sound.rate, layout)
            frame.pts, frame.time_base = round(seconds * sound.rate), Fraction(1, sound.rate)
            yield seconds, stream.encode(frame)
        yield timing.output_seconds, stream.encode(None)

    return packets()
