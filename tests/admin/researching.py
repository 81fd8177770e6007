"""What a researcher does, through a browser or the test client."""

import io
import json
import re
import zipfile
from uuid import uuid4

import numpy as np
from django.conf import settings
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from inference.audio import Audio, write_wav
from inference.jobs import run_queued
from inference.stored import uploads

COUNT_CLICKS = """
addEventListener("click", (event) => {
  // A label passes its click on to its field, which is still one click.
  if (event.isTrusted && event.timeStamp !== window.lastClick) window.countClick();
  window.lastClick = event.timeStamp;
}, true);
"""


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def enter(page, live_server, user, path="/admin/"):
    session = signed_in(user).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    page.goto(live_server.url + path)


def count_clicks(page):
    clicks = []
    page.expose_function("countClick", lambda: clicks.append(page.url))
    page.add_init_script(COUNT_CLICKS)
    return clicks


def click(page, name, role="button"):
    page.get_by_role(role, name=re.compile(f"^{name}")).first.click()


def work(page, url):
    """Play the worker's part, once the browser has got to the page that waits for it."""
    page.wait_for_url(re.compile(url))
    run_queued()


def study_url(name, study, *args):
    return reverse(f"admin:studies_study_{name}", args=[study.pk, *args])


def said(response):
    return " ".join(str(message) for message in get_messages(response.wsgi_request))


def wav(hz=440, rate=16000, seconds=0.1, channels=1, level=0.1):
    wave = level * np.sin(2 * np.pi * hz * np.arange(int(rate * seconds)) / rate)
    write_wav(file := io.BytesIO(), Audio(np.stack([wave] * channels, axis=1).astype("float32"), rate))
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def send_files(client, files):
    """As the page's script does. Returns the upload's key, and the last reply."""
    key, stream = str(uuid4()), b"".join(files.values())
    listing = json.dumps([[name, len(content)] for name, content in files.items()]).encode()
    size = uploads.PIECE_BYTES
    for number, piece in enumerate([listing, *(stream[i : i + size] for i in range(0, len(stream), size))]):
        fields = {"upload": key, "number": number, "piece": SimpleUploadedFile("blob", piece)}
        reply = client.post(reverse("admin:upload"), fields)
        if reply.status_code != 204:
            break
    return key, reply
