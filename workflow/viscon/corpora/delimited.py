"""Splits CSV, TSV and their kin into rows.

The csv module cannot tell an enclosing quotation mark from one that belongs to the caption, and lets a stray one
swallow the rows that follow. Here a cell is enclosed only if its closing mark ends it.
"""

import re
from collections.abc import Iterator

from viscon.core.errors import UserError
from viscon.corpora.header import HEADER_ROWS, is_header, no_header
from viscon.corpora.records import Options

Row = tuple[int, list[str]]  # its first line, and its cells

_DELIMITERS = "\t,;|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def delimited_rows(text: str, label: str, options: Options) -> Iterator[Row]:
    """The rows from the header on."""
    hint = _EXCEL_HINT.match(text)
    delimiters = options.delimiter or (hint[1] if hint else _DELIMITERS)
    start, headers = 0, []
    for number, line in enumerate(text.split("\n", HEADER_ROWS)[:HEADER_ROWS], 1):
        for delimiter in delimiters:
            _, cells = next(_rows(line, delimiter, label, number, quoted=True, strict=False), (0, []))
            if is_header(cells, options.columns):
                headers.append((sum(bool(cell.strip()) for cell in cells), number, start, delimiter))
        start += len(line) + 1
    if not headers:
        raise no_header(label, text.lstrip()[:200].partition("\n")[0], options.columns)
    # A title such as "Images, captions" also passes for a header, but a narrower one.
    _, number, start, delimiter = max(headers, key=lambda header: header[0])
    return _checked_rows(text[start:], delimiter, label, number, options)


def _checked_rows(text: str, delimiter: str, label: str, line: int, options: Options) -> Iterator[Row]:
    # Programs that write commas or semicolons quote their cells. With tabs and bars, many never do.
    strict = delimiter in ",;" if options.quoted is None else options.quoted
    width = 0
    for number, cells in _rows(text, delimiter, label, line, options.quoted is not False, strict):
        width = width or len(cells)
        if options.quoted is None and any(
            _has_rows(cell, delimiter, width, len(cells) - 1 - at) for at, cell in enumerate(cells)
        ):
            raise UserError(
                f"{label}, line {number}: a quotation mark opens a cell that seems to take in the next rows. Set "
                "`quoted: false` if the marks belong to the captions, or `quoted: true` if that is one cell."
            )
        yield number, cells


def _has_rows(cell: str, delimiter: str, width: int, cells_after: int) -> bool:
    """Whether the cell's last line, with the cells after it, would be a whole row that starts with an id or code."""
    if "\n" not in cell:
        return False
    parts = cell.rpartition("\n")[2].split(delimiter)
    if len(parts) < 2 or len(parts) + cells_after != width:
        return False
    return delimiter == "\t" or any(re.fullmatch(r"\S*[0-9]\S*|\S+\.\w{3,4}", part.strip()) for part in parts)


def _rows(text: str, delimiter: str, label: str, line: int, quoted: bool, strict: bool) -> Iterator[Row]:
    mark = re.escape(delimiter)
    padding = rf"(?:(?!{mark})[^\S\n])*+"
    enclosed = re.compile(rf'{padding}=?"((?:[^"]++|"")*+)"{padding}(?={mark}|\n|\Z)')  # ="007" keeps zeros in Excel
    bare = re.compile(rf"[^{mark}\n]*+")
    position = 0
    while position < len(text):
        end = text.find("\n", position)
        end = len(text) if end < 0 else end
        if not quoted or text.find('"', position, end) < 0:
            yield line, text[position:end].split(delimiter)
            position, line = end + 1, line + 1
            continue
        start = position
        cells: list[str] = []
        while not cells or text[position - 1 : position] == delimiter:
            if cell := enclosed.match(text, position):
                cells.append(cell[1].replace('""', '"'))
            elif cell := bare.match(text, position):
                cells.append(cell[0])
                if strict and _is_unclosed(cell[0]):
                    raise UserError(
                        f"{label}, line {line}: the cell {cell[0][:60]!r} opens a quotation mark that does not close "
                        'at its end. Write a mark inside a cell as "", or set `quoted: false` if no cell is enclosed.'
                    )
            assert cell is not None
            position = cell.end() + 1
        yield line, cells
        line += text.count("\n", start, position)


def _is_unclosed(cell: str) -> bool:
    return cell.lstrip().startswith('"') and (cell.count('"') % 2 == 1 or '\\"' in cell)
