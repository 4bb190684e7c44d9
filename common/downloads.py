"""Replies that are saved as files."""

import re
from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def attachment(name: str, ending: str) -> dict[str, str]:
    """The header that names a file after any text."""
    stem = re.sub(r"[^\w'’()-]+", " ", name)[:60].strip(" -") or "twofold"
    return {"Content-Disposition": content_disposition_header(True, stem + ending) or ""}


def streamed(
    chunks: Iterable[bytes], content_type: str, headers: dict[str, str] | None = None
) -> StreamingHttpResponse:
    """Sent as it comes. Gzip would hold chunks back, and spend longer on hashes than reading them takes."""
    headers = {"Content-Encoding": "identity", **(headers or {})}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)
