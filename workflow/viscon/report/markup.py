"""Tables in Markdown and LaTeX, in which text stays text."""

import re
from collections.abc import Sequence

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break it would open an optional argument
    "*": "{*}",
    "±": r"$\pm$",
}
# An underscore between letters is no emphasis, and names such as imagenet_a1 stay readable.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|$&~#]|(?<![^\W_])_|_(?![^\W_])")


def escape_latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


def markdown_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], notes: Sequence[str] = ()) -> str:
    """A table whose first column names the rows, with its title above and its notes below."""
    lines = ["| " + " | ".join(map(escape_markdown, row)) + " |" for row in [header, *rows]]
    lines.insert(1, "|---|" + "---:|" * (len(header) - 1))
    return "\n\n".join([f"**{escape_markdown(title)}**", "\n".join(lines), *map(escape_markdown, notes)]) + "\n"


def latex_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], notes: Sequence[str] = ()) -> str:
    """The same table as a LaTeX float. It needs the booktabs package."""
    title = re.sub(r"^Table \d+\. ", "", title)  # LaTeX gives it the number that it has in the document
    head, *body = (" & ".join(map(escape_latex, row)) + r" \\" for row in [header, *rows])
    lines = [
        r"\begin{table}",
        r"\centering",
        r"\begin{tabular}{l" + "r" * (len(header) - 1) + "}",
        r"\toprule",
        head,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        r"\caption{" + escape_latex(" ".join([title, *notes])) + "}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
