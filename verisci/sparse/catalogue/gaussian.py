"""Lemma 16: bounds on the normal tail and quantile."""

from sympy import evaluate, exp, log, pi, sqrt

from verisci.sparse.catalogue.notation import define, positive_part, t, y

with evaluate(False):
    tail_lower = define(
        "tail_lower",
        sqrt(2 / pi) * (exp(-(y**2) / 2) / (y + sqrt(y**2 + 4))),
        hypotheses=y > 0,
        ref="Lemma 16",
        symbol=r"\underline{Q}(<y>)",
        summary="Lower bound on 1 − Φ(y)",
    )
    tail_upper = define(
        "tail_upper",
        sqrt(2 / pi) * (exp(-(y**2) / 2) / (y + sqrt(y**2 + 8 / pi))),
        hypotheses=y > 0,
        ref="Lemma 16",
        symbol=r"\overline{Q}(<y>)",
        summary="Upper bound on 1 − Φ(y)",
    )
    C_quantile = define(
        "C_quantile",
        2 * log(4) + log(pi),
        ref="Lemma 16",
        symbol="C",
        summary="The constant in quantile_lower",
    )
    quantile_lower = define(
        "quantile_lower",
        sqrt(positive_part(2 * log(t) - log(log(t)) - C_quantile)),
        hypotheses=t > 2,
        ref="Lemma 16",
        symbol=r"\underline{z}(<t>)",
        summary="Lower bound on Φ⁻¹(1 − 1/t)",
    )
    quantile_upper = define(
        "quantile_upper",
        sqrt(2 * log(t) - log(log(t))),
        hypotheses=t > 2,
        ref="Lemma 16",
        symbol=r"\overline{z}(<t>)",
        summary="Upper bound on Φ⁻¹(1 − 1/t)",
    )
