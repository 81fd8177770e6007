from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from inference import command
from inference.audio import Audio, read_audio
from inference.audio.files import audio_files
from inference.errors import UserError
from inference.outputs import check_targets, draft_of
from inference.recognisers import default_recogniser, load_recogniser
from inference.tabular import write_csv


class Command(command.Command):
    help = "Print what a recogniser hears in audio or video files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
        parser.add_argument("--model", metavar="NAME", help="a Hugging Face model or a folder")
        parser.add_argument("--language", default="en", help="the language spoken (default: en)")
        parser.add_argument("--out", type=Path, metavar="TABLE.csv", help="also save a table")

    def run(self, **options: Any) -> None:
        paths, language = options["paths"], options["language"]
        files = [file for path in paths for file in sound_files(path)]
        check_targets([options["out"]] if options["out"] else [], files)
        recogniser = load_recogniser(options["model"] or default_recogniser(language))
        recogniser.check_language(language)
        readable: list[Path] = []
        rows, problems = [], []

        def audios() -> Iterator[Audio]:
            for file in files:
                try:
                    audio = read_audio(file)
                except UserError as error:
                    problems.append(str(error))
                else:
                    readable.append(file)
                    yield audio

        for number, text in enumerate(recogniser.transcribe_all(audios(), language)):
            file = readable[number]
            rows.append([str(file), text, recogniser.name, recogniser.revision])
            self.stdout.write(text if len(paths) == 1 and paths == files else f"{file}\t{text}")
        if options["out"] and rows:
            with draft_of(options["out"]) as draft:
                write_csv(draft, ["file", "text", "model", "revision"], rows)
        if problems:
            raise UserError.of(problems)


def sound_files(path: Path) -> list[Path]:
    if not path.exists():
        raise UserError(f"{path}: no such file or folder.")
    files = audio_files(path) if path.is_dir() else [path]
    if not files:
        raise UserError(f"{path}: this folder holds no audio or video files.")
    return files
