"""A web page that shows pictures in a table, each followed by its captions, as Pascal Sentences does."""

from bs4 import BeautifulSoup

from viscon.domain.ids import is_picture_name


def parse_gallery(html: str) -> list[tuple[str, list[str]]]:
    """Each picture's address, with the text of the cells that follow it in its table."""
    page = BeautifulSoup(f"<!doctype html>{html}", "html5lib")  # or a bare file name would draw a warning
    for line_break in page.find_all("br"):
        line_break.replace_with(" ")
    pictures: list[tuple[str, list[str]]] = []
    table = None
    for tag in page.find_all(["img", "td"]):
        if is_picture_name(address := str(tag.get("src", ""))):
            pictures.append((address, []))
            table = tag.find_parent("table")
        elif any(parent is table for parent in tag.parents) and not tag.find("td") and tag.text.strip():
            pictures[-1][1].append(tag.text)
    return [(address, captions) for address, captions in pictures if captions]
