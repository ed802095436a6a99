"""Whether a table may have participants, from a glance at its file. For planning, so standard library only."""

import re
import zipfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

from viscon.corpora.columns import is_participant
from viscon.corpora.records import Options
from viscon.corpora.requests import table_request
from viscon.io.delimited import delimited_table
from viscon.io.input_file import InputFile, reading
from viscon.runtime.errors import UserError

_GLANCE = 2**18  # bytes


def may_name_participants(path: Path, options: Options) -> bool:
    """Exact for a text table. Of any other file, all short texts where its header may stand are taken for names."""
    with suppress(UserError):  # reading it will say what is wrong
        data = b"".join(islice(InputFile.at(path).chunks(), 1))
        with reading(path):
            if data.startswith(b"PAR1"):  # its names are at the end
                with path.open("rb") as stream:
                    stream.seek(max(0, path.stat().st_size - _GLANCE))
                    return _has_name(stream.read())
            if data.startswith(b"PK\x03\x04"):
                with zipfile.ZipFile(path) as packed:
                    parts = [name for name in packed.namelist() if re.search(r"(sharedStrings|sheet\d+)\.xml$", name)]
                    return any(_has_name(packed.open(name).read(_GLANCE)) for name in parts)
        if path.suffix != ".py" and not data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"[", b"{")):
            text = data.replace(b"\0", b"").decode(errors="ignore").replace("\r", "\n")  # the names are ASCII
            return any(map(is_participant, delimited_table(text, str(path), table_request(options)).header))
        return _has_name(data)
    return False


def _has_name(data: bytes) -> bool:
    return any(is_participant(name.decode()) for name in set(re.findall(rb"[A-Za-z][A-Za-z_. -]{1,30}", data)))
