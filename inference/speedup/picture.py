"""The picture along a time map, at the source's frame rate."""

from collections.abc import Iterator
from itertools import chain

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import VideoReformatter

from inference.audio.reading import open_media
from inference.audio.wsola import TimeMap
from inference.errors import UserError
from inference.speedup.media import Media, Picture

ENCODER_OPTIONS = {
    "libx264": {"crf": "20", "preset": "veryfast"},
    "libvpx-vp9": {"crf": "30", "b": "0", "deadline": "realtime", "cpu-used": "8", "row-mt": "1"},
}


def source_frames(media: Media, picture: Picture) -> Iterator[av.VideoFrame]:
    with open_media(media.path, media.name) as container:
        stream = next(stream for stream in container.streams.video if stream.index == picture.index)
        stream.thread_type = "AUTO"
        yield from container.decode(stream)


def shown_frames(media: Media, picture: Picture, time_map: TimeMap) -> Iterator[av.VideoFrame]:
    """For each frame of the result, the source frame on screen at the middle of its time."""
    count = max(1, round(time_map[-1, 1] * float(picture.frame_rate)))
    middles = (np.arange(count) + 0.5) / float(picture.frame_rate)
    # Times are read ahead: the encoder overwrites those of the frames that it is given.
    timed = (
        (frame.time - media.origin, frame) for frame in source_frames(media, picture) if frame.pts is not None
    )
    first, upcoming = next(timed, None), next(timed, None)
    if first is None:
        raise UserError(f"{media.name}: none of its picture can be decoded.")
    frame = first[1]
    for wanted in np.interp(middles, time_map[:, 1], time_map[:, 0]):
        while upcoming and upcoming[0] < wanted:
            frame, upcoming = upcoming[1], next(timed, None)
        yield frame


def picture_track(
    output: OutputContainer,
    codec: str,
    media: Media,
    picture: Picture,
    time_map: TimeMap,
    max_side: int | None,
) -> Iterator[tuple[float, list[av.Packet]]]:
    """Adds a video stream at once, and returns its packets with the time that each step reaches."""
    frames = shown_frames(media, picture, time_map)
    first = next(frames)
    stream = output.add_stream(codec, picture.frame_rate, ENCODER_OPTIONS[codec])
    assert isinstance(stream, av.VideoStream)
    scale = min(1, max_side / max(first.width, first.height)) if max_side else 1
    # Players expect 4:2:0 colour, which needs even sides.
    width, height = (max(2, round(side * scale) // 2 * 2) for side in (first.width, first.height))
    stream.width, stream.height, stream.pix_fmt, stream.thread_type = width, height, "yuv420p", "AUTO"
    reformatter = VideoReformatter()
    # An RGB source has no YUV matrix of its own to keep.
    colours = {"dst_colorspace": "ITU709", "dst_color_range": "MPEG"} if first.format.is_rgb else {}

    def convert(frame: av.VideoFrame) -> av.VideoFrame:
        return reformatter.reformat(frame, width, height, "yuv420p", **colours)  # type: ignore[arg-type]

    for tag in ("color_range", "color_primaries", "color_trc", "colorspace"):
        setattr(stream.codec_context, tag, getattr(convert(first), tag))
    if picture.pixel_aspect:
        stream.codec_context.sample_aspect_ratio = picture.pixel_aspect
    if first.rotation:
        stream.set_display_rotation(first.rotation)

    def packets() -> Iterator[tuple[float, list[av.Packet]]]:
        for number, frame in enumerate(map(convert, chain([first], frames))):
            frame.pts, frame.duration, frame.time_base = number, 1, 1 / picture.frame_rate
            frame.pict_type = PictureType.NONE
            yield frame.time, stream.encode(frame)
        yield time_map[-1, 1], stream.encode(None)

    return packets()
