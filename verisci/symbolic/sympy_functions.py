"""Φ, φ and Φ⁻¹ as sympy functions of their own: sympy's erfc rewrites itself and loses the tail."""

from typing import Any, ClassVar

import mpmath
import sympy

from verisci.symbolic import normal
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.tree import Expr


class _Normal(sympy.Function):  # type: ignore[misc]
    nargs = 1
    special: ClassVar[dict[Any, Any]] = {}

    @classmethod
    def eval(cls, x: Any) -> Any:
        return cls.special.get(x) if x.is_Rational else None

    @classmethod
    def _imp_(cls, x: Any) -> Any:
        """What `lambdify` and `evalf` call: mpmath for its numbers, float64 for the rest."""
        if hasattr(x, "_mpf_"):
            return cls.precise(mpmath.mpf(x))
        from verisci.symbolic.ufuncs import ufunc

        return ufunc(cls.__name__)(x)

    @staticmethod
    def precise(x: Any) -> Any:
        raise NotImplementedError

    def _eval_evalf(self, prec: int) -> Any:
        # The argument's own digits may cancel, as in 1 - 1e-40.
        spare = 64 + max((r.q.bit_length() for r in self.atoms(sympy.Rational)), default=0)
        x = self.args[0]._evalf(prec + spare)
        if not x.is_Number:
            return None
        with mpmath.workprec(prec + spare):
            return sympy.Float(self.precise(x._to_mpmath(prec + spare)), precision=prec)

    def _eval_is_real(self) -> Any:
        return self.args[0].is_real or None

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = FUNCTIONS[type(self).__name__].latex.replace("#", printer._print(self.args[0]))
        return text if exp is None else rf"\left[{text}\right]^{{{exp}}}"


class Phi(_Normal):
    """The standard normal distribution function."""

    special: ClassVar = {sympy.S.Zero: sympy.S.Half}

    @staticmethod
    def precise(x: Any) -> Any:
        return normal.erfc(mpmath.mp, -x / mpmath.sqrt(2)) / 2

    def fdiff(self, argindex: int = 1) -> Any:
        return phi(self.args[0])


class phi(_Normal):
    """The standard normal density."""

    @staticmethod
    def precise(x: Any) -> Any:
        return mpmath.npdf(x)

    def fdiff(self, argindex: int = 1) -> Any:
        return -self.args[0] * self


class Phi_inv(_Normal):
    """The standard normal quantile."""

    special: ClassVar = {sympy.S.Half: sympy.S.Zero}

    @staticmethod
    def precise(x: Any) -> Any:
        return normal.quantile(mpmath.mp, x)

    def fdiff(self, argindex: int = 1) -> Any:
        return 1 / phi(self)

    def _eval_is_real(self) -> None:
        return None


class Max(sympy.Function):  # type: ignore[misc]
    """The paper's ∨, for writing formulas: sympy's own Max reorders its arguments."""


class Embedded(sympy.AtomicExpr):  # type: ignore[misc]
    """A finished tree, such as a use of a formula, inside a sympy expression."""

    is_commutative = True
    tree: Expr

    def __new__(cls, tree: Expr) -> Any:
        made = super().__new__(cls)
        made.tree = tree
        return made

    def _hashable_content(self) -> tuple[str, int]:
        return repr(self.tree.value), id(self.tree)

    def _sympystr(self, printer: Any) -> str:
        return f"({self.tree})"
