"""A log as JSON Lines: one entry a line, each part as the exact text that was hashed."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from functools import partial
from typing import IO

import orjson

from common.errors import Refused

MAX_LINE = 5_000_000  # Bytes; the longest note takes up to four fifths.
Line = tuple[str, str | None, str | None]
_PART = (str, type(None))


def write_line(header: str, facts: str | None, words: str | None) -> bytes:
    """Encode an entry's three parts as one line of a log file."""
    return orjson.dumps({"header": header, "facts": facts, "words": words}, option=orjson.OPT_APPEND_NEWLINE)


def numbered(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Yield each line that is not blank with its number, from where the file stands."""
    for number, line in enumerate(iter(partial(file.readline, MAX_LINE + 1), b""), 1):
        if len(line) > MAX_LINE:
            raise Refused(f"Line {number:,} is longer than {MAX_LINE // 1_000_000} MB.")
        if number == 1:
            line = line.removeprefix(BOM_UTF8)
        if line and not line.isspace():
            yield number, line


def read_line(number: int, line: bytes) -> Line:
    """Decode one line of a log file into its header, facts and words, or refuse."""
    try:
        parts = orjson.loads(line)
        header = parts["header"]
        facts = parts["facts"]
        words = parts["words"]
        if len(parts) == 3 and type(header) is str and type(facts) in _PART and type(words) in _PART:
            return header, facts, words
    except orjson.JSONDecodeError:
        raise Refused(f"Line {number:,} {_not_json(number, line)}.") from None
    except (KeyError, TypeError):
        pass
    raise Refused(f"Line {number:,} is not an entry, which has a header, facts and words, and nothing else.")


def _not_json(number: int, line: bytes) -> str:
    """Say why a line is not JSON, with advice for the likely cause."""
    if line.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "is in UTF-16, and a log is in UTF-8. Download it again, and do not save it from an editor"
    if line.startswith(b"PK\x03\x04"):
        return "starts a zip file. Unpack it, and verify the log.jsonl inside"
    if not line.startswith(b'{"'):
        return "is not JSON" + (
            ". Verify the JSON Lines download, not a CSV or a page" if number == 1 else ""
        )
    if not line.endswith(b"\n"):
        return "stops short: the file was cut off. Download it again"
    return "is not JSON in UTF-8: it was edited, or saved in another encoding"
