"""Exact algebra: normal forms of expressions, under identities that are always true."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from verisci.symbolic.algebra.angles import expand_angles
from verisci.symbolic.algebra.factoring import factor
from verisci.symbolic.algebra.forms import ANY_SIGN, Form, Signs, exponent_of
from verisci.symbolic.algebra.normal import Algebra
from verisci.symbolic.algebra.trees import from_tree, to_tree
from verisci.symbolic.algebra.work import AlgebraError, at_most, metered
from verisci.symbolic.tree import Expr

__all__ = ["exact_value"]
MAX_WORK = 200_000


def exact_value(constant: Expr, sign: Callable[[Expr], int | None]) -> Fraction | None:
    """The value of a tree that has one and has no variables, if it is provably rational.

    `sign` gives the certain sign of a constant, or None where it cannot tell.
    """

    @cache
    def oracle(form: Form) -> Signs:
        found = sign(to_tree(form))
        return ANY_SIGN if found is None else frozenset({found})

    algebra = Algebra(oracle)
    try:
        with metered(at_most(MAX_WORK)):
            form = from_tree(constant, algebra)
            value, powers = factor(form)
            if powers:
                value, powers = factor(expand_angles(form, algebra))
    except (AlgebraError, RecursionError):
        return None
    return None if powers else Fraction(exponent_of(value))
