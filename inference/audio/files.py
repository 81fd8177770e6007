"""Which files count as recordings."""

from pathlib import Path

AUDIO_SUFFIXES = (
    ".3gp", ".aac", ".ac3", ".aif", ".aifc", ".aiff", ".amr", ".ape", ".au", ".avi", ".caf", ".flac", ".flv",
    ".m4a", ".m4b", ".m4v", ".mka", ".mkv", ".mov", ".mp2", ".mp3", ".mp4", ".mpeg", ".mpg", ".oga", ".ogg",
    ".ogv", ".opus", ".sph", ".w64", ".wav", ".wave", ".weba", ".webm", ".wma", ".wmv", ".wv",
)  # fmt: skip


def is_audio(name: str) -> bool:
    return name.lower().endswith(AUDIO_SUFFIXES)


def is_clutter(name: str) -> bool:
    """Hidden files, macOS's resource forks and Office's lock files."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def audio_files(folder: Path) -> list[Path]:
    """Audio and video files at any depth, in name order."""
    return sorted(
        path
        for path in folder.rglob("*")
        if is_audio(path.name)
        and not path.is_dir()
        and not any(map(is_clutter, path.relative_to(folder).parts))
    )
