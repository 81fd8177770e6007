"""Unpack a zip, having first checked from its index that it is safe to."""

import shutil
import stat
import zipfile
import zlib
from pathlib import Path

from inference.audio.files import is_clutter
from inference.corpora.files import MAX_DEPTH, MAX_FILES, reaches_outside
from inference.errors import UserError
from inference.tabular.text import code_page, decode

MAX_UNPACKED_BYTES = 50 * 2**30
# Speech shrinks by well under ten times. Small zips are exempt, since silence shrinks to nothing.
MAX_RATIO = 100
RATIO_FREE_BYTES = 100 * 2**20
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# Windows names the files in a zip by the older DOS code pages.
_DOS_PAGES = {"cp1250": "cp852", "cp1251": "cp866", "cp1252": "cp850", "cp1253": "cp737", "cp1254": "cp857"}


def unpack_zip(path: Path, folder: Path, language: str) -> Path:
    """Returns the folder that holds the contents, looking inside any that merely wraps them."""
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(archive.infolist(), path, folder)
            for name, member in _members(archive.infolist(), path.name, language).items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                # zipfile stops at the size that the index declares, so the check above holds.
                with archive.open(member) as source, (folder / name).open("xb") as target:
                    shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise UserError(f"{path.name}: the zip is damaged or incomplete ({error}).") from None
    except OSError as error:
        raise UserError(f"{path.name}: cannot be unpacked ({error.strerror}).") from None
    while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
        folder = inside[0]
    return folder


def _check_size(members: list[zipfile.ZipInfo], path: Path, folder: Path) -> None:
    size = sum(member.file_size for member in members)
    unpacks = f"{path.name}: unpacks to {size / 2**20:,.0f} MB"
    if len(members) > MAX_FILES:
        raise UserError(f"{path.name}: more than {MAX_FILES:,} files. Import it in parts.")
    if size > MAX_UNPACKED_BYTES:
        raise UserError(f"{unpacks}, and the limit is {MAX_UNPACKED_BYTES // 2**30} GB. Import it in parts.")
    if size > max(RATIO_FREE_BYTES, MAX_RATIO * path.stat().st_size):
        raise UserError(f"{unpacks}, over {MAX_RATIO} times its size, which is too large to be speech.")
    if size > shutil.disk_usage(folder).free:
        raise UserError(f"{unpacks}, and the temporary folder has less room than that.")


def _members(members: list[zipfile.ZipInfo], zip_name: str, language: str) -> dict[str, zipfile.ZipInfo]:
    page = _DOS_PAGES.get(code_page(language), code_page(language))
    wanted: dict[str, zipfile.ZipInfo] = {}
    problems = []
    for member in members:
        name = member.filename
        if not name.isascii() and not member.flag_bits & _UTF8_NAME:
            name = decode(name.encode("cp437", errors="replace"), f"{zip_name}, {name}", page)
        name = name.replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if reaches_outside(name):
            problems.append(f"{zip_name}, {name}: the path leads outside the zip.")
        elif name.endswith("/") or not parts or any(map(is_clutter, parts)):
            continue
        elif why := _refusal(member, parts, wanted):
            problems.append(f"{zip_name}, {name}: {why}.")
        else:
            wanted["/".join(parts)] = member
    if problems:
        raise UserError.of(problems)
    return wanted


def _refusal(member: zipfile.ZipInfo, parts: list[str], wanted: dict[str, zipfile.ZipInfo]) -> str:
    if stat.S_ISLNK(member.external_attr >> 16):
        return "a link, which could lead outside the zip. Zip the file itself"
    if member.flag_bits & _ENCRYPTED:
        return "protected by a password. Zip it without one"
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "compressed by an unusual method. Zip it with the standard one (Deflate)"
    if len(parts) > MAX_DEPTH:
        return f"more than {MAX_DEPTH} folders deep"
    return "stands in the zip twice" if "/".join(parts) in wanted else ""
