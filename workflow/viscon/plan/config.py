"""Validates a config against the schema and fills in its defaults."""

import copy
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import jsonschema
import yaml

from viscon.core.errors import UserError, unknown_name
from viscon.core.locations import ROOT

Config = dict[str, Any]
_SCHEMAS = ROOT / "workflow" / "schemas"
_QUOTE_IT = 'YAML reads no, yes, off and on as false and true. Put it in quotes, as in "no" for Norwegian.'


@cache
def schema() -> dict[str, Any]:
    """The config's schema, with the keys of its parts (one per stage) gathered in one object."""
    top = yaml.safe_load((_SCHEMAS / "config.schema.yaml").read_text(encoding="utf-8"))
    properties = top["properties"]
    for part in top["allOf"]:
        properties |= yaml.safe_load((_SCHEMAS / part["$ref"]).read_text(encoding="utf-8"))["properties"]
    return {"type": "object", "properties": properties, "required": top["required"], "additionalProperties": False}


def validated(config: Mapping[str, Any]) -> Config:
    """A copy of the config with every default filled in."""
    complete: Config = _with_defaults(config, schema())
    validator = jsonschema.validators.extend(jsonschema.Draft202012Validator, {"pattern": _whole_match})
    errors = validator(schema()).iter_errors(complete)
    problems = [problem for error in errors for problem in _describe(error)]
    if problems:
        raise UserError("The config is not valid (see config/README.md):\n" + "\n".join(f"  {p}" for p in problems))
    return complete


def _whole_match(validator: Any, pattern: str, value: Any, rules: Any) -> Iterable[jsonschema.ValidationError]:
    """Python's `$` lets a name end in a line break."""
    if isinstance(value, str) and not re.fullmatch(pattern, value):
        yield jsonschema.ValidationError(f"{value!r} does not match {pattern}")


def _with_defaults(value: Any, rules: Any) -> Any:
    if not isinstance(rules, Mapping):
        rules = {}
    if isinstance(value, Mapping):
        if any(key is False for key in value):
            raise UserError(f"The config has a key that is not in quotes. {_QUOTE_IT}")
        known = rules.get("properties", {})
        defaults = {key: copy.deepcopy(rule["default"]) for key, rule in known.items() if "default" in rule}
        given = {str(key): item for key, item in value.items() if item is not None or key not in known}
        others = rules.get("additionalProperties")
        return {key: _with_defaults(item, known.get(key, others)) for key, item in (defaults | given).items()}
    if isinstance(value, list):
        return [_with_defaults(item, rules.get("items")) for item in value]
    return value


def _describe(error: Any) -> Iterable[str]:
    if error.context:  # of several alternatives, explain the one whose type was given
        fitting = [sub for sub in error.context if sub.validator != "type" or sub.relative_path]
        if fitting:
            return _describe(fitting[0])
    place = error.json_path.removeprefix("$").removeprefix(".") or "top level"
    if error.validator == "additionalProperties":
        known = error.schema.get("properties", {})
        return [f"{place}: {unknown_name('key', key, known)}" for key in error.instance if key not in known]
    if error.validator == "enum":
        return [f"{place}: {unknown_name('value', str(error.instance), map(str, error.validator_value))}"]
    if error.validator == "pattern":
        return [f"{place}: {error.instance!r} is not allowed. Use letters, digits, '_' and '-', as in 'my_name'."]
    if isinstance(error.instance, bool) and "string" in str(error.validator_value):
        return [f"{place}: this must be text. {_QUOTE_IT}"]
    return [f"{place}: {error.message}."]
