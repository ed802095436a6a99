"""One HTTP download, with resume and retries."""

import logging
import time
from pathlib import Path

import requests

from viscon.core.errors import UserError
from viscon.core.progress import Progress
from viscon.corpora import limits

_ATTEMPTS = 5  # in a row without progress
_FIRST_PAUSE = 1.0  # seconds; it doubles
_TIMEOUT = (15, 60)
_TRANSIENT = (408, 425, 429, 500, 502, 503, 504)
_CHUNK = 2**14  # what a broken connection has not handed over is lost


class _Interrupted(Exception):
    """A fault that another attempt may not meet."""


def transfer(url: str, part: Path, verifiable: bool) -> None:
    """Complete the file `part`. Unless a checksum will follow, it is resumed only if the server's file is the same."""
    failures, furthest = 0, _size(part)
    while True:
        try:
            _attempt(url, part, verifiable)
            _version_file(part).unlink(missing_ok=True)
            return
        except (
            _Interrupted,
            requests.ConnectionError,
            requests.Timeout,
            requests.exceptions.ChunkedEncodingError,
        ) as e:
            failures = 1 if _size(part) > furthest else failures + 1
            furthest = max(furthest, _size(part))
            if failures >= _ATTEMPTS:
                raise UserError(f"{url} failed {_ATTEMPTS} times ({_cause(e)}). Run again to resume.") from e
            logging.info("%s stopped at %d bytes (%s); trying again", url, _size(part), _cause(e))
            time.sleep(_FIRST_PAUSE * 2 ** (failures - 1))
        except requests.RequestException as error:
            raise UserError(f"{url} cannot be downloaded ({_cause(error)}).") from error


def _attempt(url: str, part: Path, verifiable: bool) -> None:
    headers = {"Accept-Encoding": "identity"}
    version = _version_file(part).read_text() if _version_file(part).exists() else ""
    have = _size(part) if version or verifiable else 0
    if have:
        headers["Range"] = f"bytes={have}-"
        if version:
            headers["If-Range"] = version
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT) as response:
        status, span = response.status_code, response.headers.get("Content-Range", "")
        if status == 416 and span == f"bytes */{have}":
            return
        if status == 416 or (status == 206 and not span.startswith(f"bytes {have}-")):
            part.unlink(missing_ok=True)
            raise _Interrupted("the server cannot resume there")
        if status in _TRANSIENT:
            raise _Interrupted(f"HTTP {status}")
        if status not in (200, 206):
            raise UserError(f"{url} answers HTTP {status} {response.reason}.")
        tag = response.headers.get("ETag", "W/")
        _version_file(part).write_text(response.headers.get("Last-Modified", "") if tag.startswith("W/") else tag)
        _save(response, part, append=status == 206)
        total = span.rpartition("/")[2]
        if total.isdecimal() and _size(part) < int(total):
            raise _Interrupted("the server sent only a part")


def _save(response: requests.Response, part: Path, append: bool) -> None:
    length = response.headers.get("Content-Length", "")
    progress = Progress(int(length) // limits.MB, "MB") if length.isdecimal() else None
    received = 0
    with part.open("ab" if append else "wb") as stream:
        for chunk in response.iter_content(_CHUNK):
            stream.write(chunk)
            megabytes = (received + len(chunk)) // limits.MB - received // limits.MB
            received += len(chunk)
            if progress and megabytes:
                progress.advance(megabytes)


def _version_file(part: Path) -> Path:
    return part.with_name(f"{part.name}.version")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _cause(error: BaseException) -> str:
    while inner := error.__cause__ or error.__context__:
        error = inner
    return str(error)[:200]
