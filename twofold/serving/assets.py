"""Static files as they are served: minified, compressed and named by their content."""

import atexit
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import FileSystemFinder, get_finders
from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage
from rcssmin import cssmin
from whitenoise.storage import CompressedManifestStaticFilesStorage

from twofold.serving.bundles import BUNDLES


class BundleFinder(FileSystemFinder):
    """Joins static files into bundles: one file compresses better than several, and is one request."""

    def __init__(self) -> None:
        # It outlives the finder: two threads may each make one, and Django keeps only one of them.
        folder = mkdtemp(prefix="twofold-bundles-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        self.locations = [("", folder)]
        self.storages = {folder: FileSystemStorage(folder)}
        for name, parts in BUNDLES.items():
            joined = b"\n".join(Path(settings.ASSETS, "static", part).read_bytes() for part in parts)
            Path(folder, name).write_bytes(joined)


class MinifiedStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Minifies style sheets as it stores them. Scripts change only in the names that they import."""

    support_js_module_import_aggregation = True

    def _save(self, name: str, content: "File[bytes]") -> Any:
        # Despite its name, this is the method that Django's manual tells a storage to override.
        if name.endswith(".css"):
            content = ContentFile(cssmin(b"".join(content.chunks())))
        return super()._save(name, content)


def collect() -> None:
    """Run `collectstatic`, unless no file has changed since the last time."""
    found = sorted((name, storage.path(name)) for each in get_finders() for name, storage in each.list([]))
    digest = hashlib.sha256(repr([name for name, _ in found]).encode())
    for _, path in found:
        digest.update(Path(path).read_bytes())
    stamp = Path(settings.STATIC_ROOT, f".{digest.hexdigest()}")
    if not stamp.exists():
        # In a process of its own, or the server would keep the 9 MiB that compressing takes.
        command = [sys.executable, "-m", "django", "collectstatic", "--no-input", "--clear", "--verbosity=0"]
        command += ["--ignore=js", "--ignore=vendor"]  # Pages load only what is built from these.
        home = Path(__file__).parents[2]
        env = os.environ | {"TWOFOLD_DATA_DIR": str(settings.DATA_DIR)}
        done = subprocess.run(command, cwd=home, env=env, capture_output=True, text=True)
        if done.returncode:
            raise OSError(done.returncode, done.stderr.strip().rpartition("\n")[2])
        stamp.touch()
