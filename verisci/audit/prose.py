"""Put certified figures into prose."""

import re
from collections.abc import Mapping

from verisci.audit.scope import Scope
from verisci.audit.values import figure, rounded
from verisci.symbolic.tokens import NAME

# Pandoc's rule, under which "$5 and $10" is not mathematics.
MATHEMATICS = re.compile(r"(?<!\\)\$(?=[^\s$])([^$\n]*[^\s$\\])\$(?!\d)")
_FIGURE = re.compile(rf"{MATHEMATICS.pattern}|\{{\{{([^{{}}|]+)(?:\|\s*(\d+)\s*)?\}}\}}")


def fill(prose: str, scope: Scope, found: Mapping[str, str] | None = None) -> str:
    """Replace each {{expression}} or {{expression | digits}} that is outside mathematics.

    `found` holds values that evidence looked for; one that it did not find is empty.
    """
    if "{{" not in prose:
        return prose
    known = {name: value for name, value in (found or {}).items() if value}
    point, missing = scope.point(known), (found or {}).keys() - known

    def replacement(match: re.Match[str]) -> str:
        mathematics, expression, digits = match.groups()
        if mathematics:
            return match.group()
        if missing.intersection(NAME.findall(expression)):
            return "(not found)"
        return figure(rounded(scope.constant(expression, point), {}, int(digits or 4)))

    return _FIGURE.sub(replacement, prose)
