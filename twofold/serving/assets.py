"""Static files as they are served: minified, compressed and named by their content."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import AppDirectoriesFinder, get_finders
from django.core.files.base import ContentFile, File
from django.core.management import call_command
from rcssmin import cssmin
from rjsmin import jsmin
from whitenoise.storage import CompressedManifestStaticFilesStorage

_MINIFIERS = {".css": cssmin, ".js": jsmin}


class HtmxFinder(AppDirectoriesFinder):
    """django-htmx ships some forty bundles, and pages load one."""

    def list(self, ignore_patterns: Iterable[str] | None) -> Iterator[Any]:
        return (found for found in super().list(ignore_patterns) if found[0].endswith("htmx-2.min.js"))


class MinifiedStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    def _save(self, name: str, content: "File[bytes]") -> Any:
        if (minify := _MINIFIERS.get(Path(name).suffix)) and ".min." not in name:
            content = ContentFile(minify(b"".join(content.chunks())))
        return super()._save(name, content)


def collect() -> None:
    """Does nothing if no file has changed since the last time."""
    found = sorted((name, storage.path(name)) for each in get_finders() for name, storage in each.list([]))
    digest = hashlib.sha256(repr([name for name, _ in found]).encode())
    for _, path in found:
        digest.update(Path(path).read_bytes())
    stamp = Path(settings.STATIC_ROOT, f".{digest.hexdigest()}")
    if not stamp.exists():
        call_command("collectstatic", interactive=False, clear=True, verbosity=0)
        stamp.touch()
