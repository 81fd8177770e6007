"""Subtitles along a time map. Only the times change: text, styling and encoding stay."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from inference.audio.reading import open_media
from inference.audio.wsola import TimeMap
from inference.errors import UserError
from inference.speedup.media import Media

SUFFIXES = (".srt", ".vtt")
MAX_BYTES = 50 * 2**20
TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,3})?"
CUE = re.compile(rf"(?<![\d:])({TIME})([ \t]*-->[ \t]*)({TIME})(?![\w:]|[.,]\d)")
# WebVTT can time single words inside a cue.
WORD_TIME = re.compile(rf"(?<=<){TIME}(?=>)")
# Text formats whose packets hold no times of their own.
EMBEDDED = ("ass", "mov_text", "srt", "ssa", "subrip", "webvtt")


class Clock:
    """Source seconds to output seconds. Past the end it goes on at the mean speed."""

    def __init__(self, time_map: TimeMap) -> None:
        self.source, self.output = np.ascontiguousarray(np.vstack([time_map, time_map[-1] * 1e9]).T)

    def __call__(self, seconds: float) -> float:
        return float(np.interp(seconds, self.source, self.output))


@dataclass(frozen=True)
class Subtitles:
    text: str
    encoding: str

    @classmethod
    def read(cls, path: Path) -> "Subtitles":
        if path.suffix.lower() not in SUFFIXES:
            raise UserError(f"{path}: subtitles must be an .srt or .vtt file.")
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path}: larger than the limit of {MAX_BYTES >> 20} MB for subtitles.")
        data = path.read_bytes()
        # Latin-1 gives back the very bytes of any encoding in which the times are ASCII.
        encoding = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(
            data[:2], "latin-1"
        )
        text = data.decode(encoding, "replace")
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            if "-->" in line and re.match(r"\s*-?\d+:", line) and not CUE.match(line.strip()):
                raise UserError(f"{path}, line {number}: times must read like 00:01:02,500 --> 00:01:04,000.")
        if not CUE.search(text):
            raise UserError(f"{path}: holds no subtitle times.")
        return cls(text, encoding)

    def retimed(self, time_map: TimeMap) -> bytes:
        clock = Clock(time_map)

        def moved(stamp: str) -> int:
            parts = reversed(stamp.replace(",", ".").split(":"))
            return round(1000 * clock(sum(float(part) * 60**place for place, part in enumerate(parts))))

        def cue(match: re.Match[str]) -> str:
            start = moved(match[1])
            # A cue within a pause may shrink to nothing, which the formats forbid.
            return spell(start, match[1]) + match[2] + spell(max(moved(match[3]), start + 1), match[3])

        text = WORD_TIME.sub(lambda match: spell(moved(match[0]), match[0]), CUE.sub(cue, self.text))
        return text.encode(self.encoding)


def spell(milliseconds: int, like: str) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    hours = f"{minutes // 60:02}:" if like.count(":") == 2 or minutes >= 60 else ""
    return f"{hours}{minutes % 60:02}:{rest // 1000:02}{'.' if '.' in like else ','}{rest % 1000:03}"


def beside(source: Path) -> list[Path]:
    """The subtitles that a player would load with a file: talk.srt and talk.en.vtt for talk.mp4."""
    pattern = re.compile(rf"{re.escape(source.stem)}(\.[a-z]{{2,3}}([-_]\w+)*)?\.(srt|vtt)", re.IGNORECASE)
    return sorted(path for path in source.parent.iterdir() if pattern.fullmatch(path.name))


def subtitle_track(
    output: OutputContainer, media: Media, time_map: TimeMap, notes: list[str]
) -> Iterator[tuple[float, list[av.Packet]]]:
    """Adds each embedded subtitle stream that the output can hold, and returns their packets."""
    clock, copies, packets = Clock(time_map), {}, []
    with open_media(media.path, media.name) as container:
        for stream in container.streams.subtitles:
            codec = stream.codec_context.name if stream.codec_context else "unknown"
            if codec in EMBEDDED and codec in output.supported_codecs:
                copy = copies[stream.index] = output.add_stream_from_template(stream)
                copy.metadata.update(stream.metadata)
                copy.disposition = stream.disposition
            else:
                notes.append(f"Its {codec} subtitle track does not fit this kind of file, and was left out.")
        for packet in container.demux(*(container.streams[index] for index in copies)) if copies else ():
            if packet.pts is None or packet.time_base is None:
                continue
            tick = float(packet.time_base)
            start, end = (
                clock(at * tick - media.origin) for at in (packet.pts, packet.pts + (packet.duration or 0))
            )
            packet.pts = packet.dts = round(start / tick)
            packet.duration = round(end / tick) - packet.pts
            packet.stream = copies[packet.stream_index]
            if packet.duration > 0:
                packets.append((start, [packet]))
    return iter(sorted(packets, key=lambda timed: timed[0]))
