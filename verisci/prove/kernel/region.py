"""A region is the part of a box where some facts hold. It knows the signs that are evident."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from flint import fmpq

from verisci.numeric.precision import working_precision
from verisci.prove.kernel.boxes import Box, Span, span_around
from verisci.prove.kernel.calculus import conditions, derivative, is_regular
from verisci.prove.kernel.intervals import ABOVE_ZERO, INF, NOUGHT, Interval
from verisci.symbolic.algebra.factoring import factor, primitive
from verisci.symbolic.algebra.forms import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Atom,
    Exponent,
    Form,
    Monomial,
    Signs,
    atom,
    lift,
    term,
    total,
)
from verisci.symbolic.algebra.normal import Algebra
from verisci.symbolic.algebra.work import AlgebraError, remembered

_CONSTANT_BITS = (512, 4096)


class Fact(NamedTuple):
    """The form has a value, with one of these signs. A lemma follows from the rest."""

    form: Form
    signs: Signs
    is_lemma: bool = False


def product_signs(a: Signs, b: Signs) -> Signs:
    return frozenset(s * t for s in a for t in b)


def sum_signs(a: Signs, b: Signs) -> Signs:
    return ANY_SIGN if -1 in product_signs(a, b) else frozenset(s or t for s in a for t in b)


def sign_of(value: fmpq | int) -> Signs:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL


class Region(Box):
    def __init__(self, spans: Mapping[str, Span], facts: Iterable[Fact] = ()) -> None:
        super().__init__(spans)
        self.facts = tuple(facts)
        integers = frozenset(name for name, span in spans.items() if span.integer)
        self.algebra = Algebra(self.sign, integers)
        self.fixed = {atom("var", value=x): lift(s.lo) for x, s in spans.items() if s.is_point}
        self._signs: dict[Form, Signs] = {}
        self._plain: dict[Form, Signs] = {}

    def normal(self, form: Form) -> Form:
        return self.algebra.rewrite(form, self.fixed)

    def fresh_name(self, stem: str) -> str:
        names = (f"{stem}{k}" for k in range(1, len(self.spans) + 2))
        return next(name for name in names if name not in self.spans)

    def assume(self, fact: Fact) -> Region | None:
        """Encloses the part where the fact holds. None if there is evidently no such part."""
        form = self.normal(fact.form)
        possible = self.sign(form)
        if possible.isdisjoint(fact.signs):
            return None
        if possible <= fact.signs:
            return self
        side, core = self.core(form)
        signs = product_signs(fact.signs, side) & self.sign(core)
        if len(core.atoms) == 1 and _is_affine(core):
            x = core.atoms[0].value
            point = -core.coefficient(()) / core.terms[-1][1]
            span = self.spans[x].cut(point, signs)
            if span != self.spans[x]:
                return None if span is None else region_of({**self.spans, x: span}, self.facts)
        if signs in (POSITIVE, NEGATIVE) and self.algebra.is_whole(core):
            core, signs = core - min(signs), signs | NULL
        return self._with(Fact(core, signs, fact.is_lemma))

    def _with(self, fact: Fact) -> Region | None:
        """x ≥ max(a, b) is two facts, and x ≥ a may narrow an unbounded span of x."""
        for monomial, c in fact.form.terms:
            a = term(1, monomial).lone_atom
            if a is None or a.op not in ("max", "var"):
                continue
            rest, signs = fact.form - a.form * c, product_signs(fact.signs, sign_of(c))
            if a.op == "max" and signs in (NEGATIVE, NONPOSITIVE):
                parts = [fact._replace(form=rest + arg * c) for arg in a.args]
                return region_of(self.spans, [*self.facts, *parts])
            if a.op == "var" and not self.spans[a.value].bounded:
                old, reach = self.spans[a.value], span_around(self.enclose(rest * (-1 / c)))
                for end, side in reach.ends:
                    span = old.cut(end, sum_signs(signs, side))
                    if span != old:
                        # The other facts are read again only for a new end, so this stops.
                        make = region_of if span and len(span.ends) > len(old.ends) else Region
                        return span and make({**self.spans, a.value: span}, [*self.facts, fact])
        return Region(self.spans, [*self.facts, fact])

    def core(self, form: Form) -> tuple[Signs, Form]:
        """A sign and a simpler form, whose product has the form's sign."""
        c, powers = factor(form)
        side, kept = sign_of(c), []
        for a, e in powers:
            signs = self._power_signs(a, e)
            if signs in (POSITIVE, NEGATIVE):
                side = product_signs(side, signs)
            else:
                kept.append((a, 2 if e % 2 == 0 else 1))
        scale, core = primitive(term(1, kept))
        return (product_signs(side, sign_of(scale)), core) if c else (POSITIVE, Form())

    def sign(self, form: Form) -> Signs:
        """The signs that the form may take, at the points of the region where it has a value."""
        if form not in self._signs:
            signs = self._by_facts(form)
            if len(signs) > 1:
                c, powers = factor(form)
                by_factors = sign_of(c)
                for a, e in powers:
                    by_factors = product_signs(by_factors, self._power_signs(a, e))
                signs &= by_factors
            if len(signs) > 1 and self.facts:
                side, core = self.core(form)
                signs &= product_signs(side, self._by_facts(core))
            self._signs[form] = signs
        return self._signs[form]

    def _power_signs(self, a: Atom, e: Exponent) -> Signs:
        signs = self._by_facts(a.args[0] if a.op == "base" else a.form)
        if e.denominator != 1:
            signs &= NONNEGATIVE
        elif e % 2 == 0:
            signs = frozenset(s * s for s in signs)
        return signs & NONZERO if e < 0 else signs

    def _by_facts(self, form: Form) -> Signs:
        """Write the form as a multiple of a fact, and a rest whose sign the box shows."""
        signs = self._by_box(form)
        for fact in self.facts if len(signs) > 1 else ():
            shared = [form.coefficient(m) / c for m, c in fact.form.terms[-3:] if m]
            for k in [k for i, k in enumerate(shared) if k and k not in shared[:i]]:
                rest = self._by_box(form - fact.form * k)
                signs &= sum_signs(product_signs(sign_of(k), fact.signs), rest)
        return signs

    def _by_box(self, form: Form) -> Signs:
        if form not in self._plain:
            signs = self._affine_signs(form) if _is_affine(form) else self.enclose(form).signs
            if len(signs) > 1 and 1 < len(form.variables) <= 3 and not _is_affine(form):
                signs &= self._signs_between_ends(form)
            for bits in () if form.variables else _CONSTANT_BITS:
                if len(signs) > 1:
                    with working_precision(bits):
                        signs = Box({}).enclose(form).signs
            self._plain[form] = signs
        return self._plain[form]

    def _signs_between_ends(self, form: Form) -> Signs:
        """A polynomial that is linear in x is a weighted mean of its values at the ends of x."""
        for a in form.atoms if all(a.op == "var" for a in form.atoms) else ():
            span, powers = self.spans[a.value], [dict(m).get(a, 0) for m, _ in form.terms]
            if span.bounded and set(powers) <= {0, 1}:
                slope = total(term(c, [*m, (a, -1)]) for m, c in form.terms if (a, 1) in m)
                ends = [self._by_box(form + slope * (lift(end) - a.form)) for end, _ in span.ends]
                closed = [s for s, (_, side) in zip(ends, span.ends, strict=True) if 0 in side]
                return sum_signs(*ends).union(*closed)
        return ANY_SIGN

    def _affine_signs(self, form: Form) -> Signs:
        """In exact arithmetic, as 1 − 3x must be seen to reach 0 at x = 1/3 and no lower."""
        signs = ANY_SIGN
        for side in (1, -1):
            least, attained = form.coefficient(()) * side, True
            for ((a, _),), c in [item for item in form.terms if item[0]]:
                span = self.spans[a.value]
                end, is_open = (span.lo, span.lo_open) if c * side > 0 else (span.hi, span.hi_open)
                if end is None:
                    break
                least, attained = least + c * side * end, attained and not is_open
            else:
                if least >= 0:
                    signs &= frozenset({side, 0} if attained and not least else {side})
        return signs

    def enclose_atom(self, a: Atom) -> Interval:
        values = super().enclose_atom(a)
        if a.op == "base" and len(values.signs) > 1 and a.args[0]:
            scale, form = primitive(a.args[0])
            signs = self._affine_signs(form) if _is_affine(form) else ANY_SIGN
            signs = signs.intersection(*[fact.signs for fact in self.facts if fact.form == form])
            if len(signs - NULL) == 1:
                half = Interval(NOUGHT, INF, 0 not in signs, True)
                return values.meet(half if scale * sum(signs) > 0 else half.negated())
        return values

    def enclose_monomial(self, monomial: Monomial) -> Interval:
        """A product such as x² exp(−x) that falls on [a, ∞) lies between 0 and its value at a."""
        values = super().enclose_monomial(monomial)
        if values.bounded or len(monomial) < 2:
            return values
        for x in sorted(term(1, monomial).variables):
            span = self.spans[x]
            own = tuple((a, e) for a, e in monomial if a.variables == {x} and a.op in _SCALES)
            if span.hi is None and not span.lo_open and len(own) > 1 and _falls(own, x, span):
                start = Box({x: span._replace(hi=span.lo, hi_open=False)}).enclose_monomial(own)
                rest = self.enclose_monomial(tuple(p for p in monomial if p not in own))
                return rest.times(ABOVE_ZERO._replace(hi=start.hi, hi_open=False))
        return values


_SCALES = ("var", "exp", "log", "base")


@remembered
def _falls(monomial: Monomial, x: str, span: Span) -> bool:
    """Whether the product is positive and its logarithm has a derivative of at most 0."""
    box, algebra = Box({x: span}), Algebra(lambda form: Box({x: span}).enclose(form).signs)
    product = term(1, monomial)
    needed = [*conditions(product, x), *[(a.form, POSITIVE) for a, _ in monomial]]
    if not is_regular(product, x) or any(not box.enclose(c).signs <= s for c, s in needed):
        return False
    slope = total(derivative(a.form, x, algebra) * term(e, [(a, -1)]) for a, e in monomial)
    scales = [m for m, c in slope.terms if c < 0 and box.enclose_monomial(m).signs == POSITIVE]
    ratios = (slope * term(1, [(a, -e) for a, e in m]) for m in [(), *scales])
    return any(box.enclose(ratio).signs <= NONPOSITIVE for ratio in ratios)


def _is_affine(form: Form) -> bool:
    return all(
        not m or (len(m) == 1 and m[0][0].op == "var" and m[0][1] == 1) for m, _ in form.terms
    )


def positive_line() -> Algebra:
    """For forms in one variable v > 0."""
    return Region({"v": Span(fmpq())}).algebra


def region_of(spans: Mapping[str, Span], facts: Iterable[Fact]) -> Region | None:
    """A fact that the algebra cannot take is left out, which only enlarges the region."""
    region: Region | None = Region(spans)
    for fact in facts:
        try:
            region = region and region.assume(fact)
        except AlgebraError:
            continue
    return region
