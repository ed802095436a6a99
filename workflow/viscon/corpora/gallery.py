"""A web page that shows pictures in a table, each followed by its captions, as Pascal Sentences does."""

from html.parser import HTMLParser

from viscon.core.errors import UserError
from viscon.core.ids import is_picture_name


def parse_gallery(html: str, label: str) -> list[tuple[str, list[str]]]:
    """Each picture's address, with the text of the cells that follow it in its table."""
    parser = _Gallery()
    try:
        parser.feed(html)
        parser.close()
    except (AssertionError, ValueError) as error:  # how html.parser refuses malformed declarations and numbers
        raise UserError(f"{label}, line {parser.getpos()[0]}: not valid HTML ({error}). Save it again.") from None
    cells = [(address, [cell for cell in cells if cell.strip()]) for address, cells in parser.pictures]
    return [(address, captions) for address, captions in cells if captions]


class _Gallery(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pictures: list[tuple[str, list[str]]] = []
        self._depth = 0
        self._picture_depth = 0  # of the table that the last picture is in; 0 once that has ended
        self._in_cell = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        address = dict(attrs).get("src") or ""
        if tag == "table":
            self._depth += 1
        elif tag == "img" and is_picture_name(address):
            self.pictures.append((address, []))
            self._picture_depth, self._in_cell = self._depth, False
        elif tag == "td" and self._picture_depth:
            self.pictures[-1][1].append("")
            self._in_cell = True
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "tr", "table"):
            self._in_cell = False
        if tag == "table":
            self._depth = max(0, self._depth - 1)
            if self._depth < self._picture_depth:
                self._picture_depth = 0

    def handle_data(self, data: str) -> None:
        if self._in_cell:
            self.pictures[-1][1][-1] += data
