import os
from wsgiref.headers import Headers

import django
from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from whitenoise import WhiteNoise

from listenlab.turns import TurnTakingHandler


def _forbid_sniffing(headers: Headers, path: str, url: str) -> None:
    headers["X-Content-Type-Options"] = "nosniff"


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "listenlab.settings")
django.setup(set_prefix=False)
# In front of Django, which would take several times as long over each static file.
application = WhiteNoise(TurnTakingHandler(), allow_all_origins=False, add_headers_function=_forbid_sniffing)
# Of two files with one name, Django means the first and WhiteNoise keeps the last.
for storage in reversed(
    [storage for finder in get_finders() for storage in vars(finder)["storages"].values()]
):
    application.add_files(storage.location, settings.STATIC_URL)
