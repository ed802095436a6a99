"""What report.html and explore.html share: the templates, in which every value is escaped."""

from pathlib import Path
from typing import Any

import jinja2

from viscon.report.names import language_name
from viscon.report.wording import listed


def fill_template(template: Path, filters: dict[str, Any] | None = None, **values: Any) -> str:
    """It may include the files beside it, and common.css."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, Path(__file__).parent]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"language_name": language_name, "listed": listed, **(filters or {})}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
    return environment.get_template(template.name).render(**values)
