"""The statements that say that each value given in terms of other variables exists."""

from collections.abc import Iterator
from dataclasses import replace

from verisci.prove.kernel import Statement
from verisci.symbolic.tokens import tokenize
from verisci.symbolic.tree import compare


def values_exist(statement: Statement) -> Iterator[tuple[str, Statement]]:
    """A value that a side condition uses is left out: where it is missing, the condition fails."""
    for allowed in statement.ranges:
        value = allowed.lower
        if value is None or value is not allowed.upper or not value.variables:
            continue
        needing = {allowed.name}
        for _ in statement.ranges:
            needing |= {r.name for r in statement.ranges if r.condition.variables & needing}
        if value.variables & needing or any(c.variables & needing for c in statement.conditions):
            continue
        kept = [i for i, r in enumerate(statement.ranges) if r.name not in needing]
        claim, ranges = f"{value} == {value}", tuple(statement.range_texts[i] for i in kept)
        texts = (claim, *ranges, *statement.condition_texts)
        typed = {token.text for text in texts for token in tokenize(text)}
        yield (
            allowed.name,
            replace(
                statement,
                claim_text=claim,
                claim=compare(value, "==", value),
                range_texts=ranges,
                ranges=tuple(statement.ranges[i] for i in kept),
                definitions={name: d for name, d in statement.definitions.items() if name in typed},
            ),
        )
