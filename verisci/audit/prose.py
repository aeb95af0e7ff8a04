"""Put certified figures into prose."""

import re
from collections.abc import Mapping

from verisci.audit.scope import Scope
from verisci.audit.values import figure, rounded

# Pandoc's rule, under which "$5 and $10" is not mathematics.
MATHEMATICS = re.compile(r"(?<!\\)\$(?=[^\s$])([^$\n]*[^\s$\\])\$(?!\d)")
_FIGURE = re.compile(rf"{MATHEMATICS.pattern}|\{{\{{([^{{}}|]+)(?:\|\s*(\d+)\s*)?\}}\}}")


def fill(prose: str, scope: Scope, found: Mapping[str, str] | None = None) -> str:
    """Replace each {{expression}} or {{expression | digits}} that is outside mathematics."""
    if "{{" not in prose:
        return prose
    point = scope.point(found)

    def replacement(match: re.Match[str]) -> str:
        mathematics, expression, digits = match.groups()
        if mathematics:
            return match.group()
        return figure(rounded(scope.constant(expression, point), {}, int(digits or 4)))

    return _FIGURE.sub(replacement, prose)
