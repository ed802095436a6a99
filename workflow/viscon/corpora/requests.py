"""What the table reader is asked for a corpus."""

from viscon.corpora.columns import is_header, is_positional
from viscon.corpora.records import Options
from viscon.io.table_parts import TableRequest


def table_request(options: Options) -> TableRequest:
    picture, caption = (options.columns.get(role, role) for role in ("image_id", "caption"))
    return TableRequest(
        lambda cells: is_header(cells, options.columns),
        f"columns for pictures ({picture}) and captions ({caption})",
        "Name them in `columns`, or set `delimiter`. For a table without a header, give their positions, as in "
        "`columns: {image_id: 1, caption: 2}`.",
        **{key: getattr(options, key) for key in ("encoding", "delimiter", "quoted", "sheet")},
        has_header=not is_positional(options.columns),
        pair=("image_id", "caption"),
    )
