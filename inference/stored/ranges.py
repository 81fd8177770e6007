"""Stored files by byte range, which Django lacks and which a browser needs to seek in a clip."""

import re

from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

# Browsers ask for the rest as they need it, so a paused video holds no server thread.
MAX_BYTES = 4 * 2**20


def ranged_response(request: HttpRequest, name: str, content_type: str, filename: str) -> HttpResponseBase:
    wanted = re.fullmatch(r"bytes=([0-9]{1,18})-([0-9]{0,18})", request.headers.get("Range", ""))
    # A server may answer any other form of range with the whole file.
    if not wanted:
        headers = {"Accept-Ranges": "bytes"}
        return FileResponse(
            default_storage.open(name), content_type=content_type, filename=filename, headers=headers
        )
    size, first = default_storage.size(name), int(wanted[1])
    last = min(int(wanted[2] or size), size - 1, first + MAX_BYTES - 1)
    if first > last:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    with default_storage.open(name) as file:
        file.seek(first)
        content = file.read(last - first + 1)
    headers = {"Accept-Ranges": "bytes", "Content-Range": f"bytes {first}-{last}/{size}"}
    return HttpResponse(content, content_type, status=206, headers=headers)
