"""Certify that a claim fails at an exact point of its region."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from verisci.errors import InputError, UndecidedError
from verisci.numeric.evaluate import holds
from verisci.numeric.point import UndefinedError
from verisci.symbolic.tree import Expr, conjuncts


class Witness(NamedTuple):
    """`culprit` is the link of the claim that is false, or the subexpression with no value."""

    verdict: Literal["refuted", "undefined"]
    values: Mapping[str, Expr]
    culprit: Expr
    cause: str = ""


def certify(
    claim: Expr,
    region: Expr,
    values: Mapping[str, Expr],
    engine: str = "ball",
    max_bits: int | None = None,
) -> Witness | None:
    """None if the point is outside the region, the claim holds there, or neither is certain."""
    try:
        if not holds(region, values, engine, max_bits=max_bits):
            return None
    except (InputError, UndecidedError):
        return None
    refutation = None
    for link in conjuncts(claim):
        try:
            if not holds(link, values, engine, max_bits=max_bits):
                refutation = refutation or Witness("refuted", values, link)
        except UndefinedError as error:
            return Witness("undefined", values, error.subexpression, str(error))
        except (InputError, UndecidedError):
            continue
    return refutation


def is_confirmed(witness: Witness, claim: Expr, region: Expr) -> bool:
    """Whether mpmath, which shares no routine with Arb, finds the same fault."""
    second = certify(claim, region, witness.values, "mpmath")
    return second is not None and second.verdict == witness.verdict
