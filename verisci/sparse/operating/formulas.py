"""Coverage, size and distance of the set with threshold t and margin u, for independent noise.

A signal is covered less often than a null, and less often the nearer it is to 0 (for two sides, by
Anderson's inequality). So coverage is least with s signals equal to snr, whatever t and u are.
"""

from sympy import Function, evaluate, symbols

from verisci.sparse.catalogue.notation import alpha, d, positive_part, s, snr
from verisci.sparse.catalogue.one_sided import Delta, t_fpr
from verisci.sparse.catalogue.two_sided import Delta_ts
from verisci.sparse.operating import catalogue
from verisci.symbolic.sympy_functions import Max, Phi, Phi_inv, phi

define = catalogue.define
k, theta, t, u = symbols("k theta threshold margin")


class Min(Function):  # type: ignore[misc]
    """Keeps its arguments in order, as sympy's own does not."""


with evaluate(False):
    _cut = Max(t, u)
    _two_sided = [t >= 0, u >= 0]

    signal_coverage = define(
        "signal_coverage",
        positive_part(Phi(u) - Phi(t - theta)),
        domain=theta > 0,
        symbol="p_{1}(<threshold>, <margin>, <theta>)",
        summary="Chance that a signal is selected and covered",
    )
    signal_coverage_ts = define(
        "signal_coverage_ts",
        positive_part(Phi(u) - Phi(Max(-u, t - theta)))
        + positive_part(Phi(Min(u, -t - theta)) - Phi(-u)),
        domain=_two_sided,
        symbol="p_{1}^{TS}(<threshold>, <margin>, <theta>)",
        summary="Chance that a signal is selected and covered by a two-sided set",
    )
    null_coverage = define(
        "null_coverage",
        Phi(_cut),
        symbol="p_{0}(<threshold>, <margin>)",
        summary="Chance that a mean of 0 is covered",
    )
    null_coverage_ts = define(
        "null_coverage_ts",
        2 * Phi(_cut) - 1,
        domain=_two_sided,
        symbol="p_{0}^{TS}(<threshold>, <margin>)",
        summary="Chance that a mean of 0 is covered by a two-sided set",
    )
    selection_chance = define(
        "selection_chance",
        Phi(theta - t),
        symbol="q(<threshold>, <theta>)",
        summary="Chance that a coordinate is selected",
    )
    selection_chance_ts = define(
        "selection_chance_ts",
        Phi(theta - t) + Phi(-theta - t),
        domain=t >= 0,
        symbol="q^{TS}(<threshold>, <theta>)",
        summary="Chance that a coordinate is selected by a two-sided set",
    )

    for _suffix, _mark, _kind in ("", "", "one-sided"), ("_ts", "TS", "two-sided"):
        _signal, _null, _chance, _delta = (
            (signal_coverage_ts, null_coverage_ts, selection_chance_ts, Delta_ts)
            if _suffix
            else (signal_coverage, null_coverage, selection_chance, Delta)
        )
        _coverage = define(
            f"coverage{_suffix}",
            _signal**k * _null ** (d - k),
            domain=k <= d,
            symbol=f"P^{{{_mark}}}_{{<k>}}(<threshold>, <margin>, <theta>)",
            summary=f"Coverage of a {_kind} set at k signals equal to theta",
        )
        define(
            f"worst_coverage{_suffix}",
            _coverage.at(k=s, theta=snr),
            symbol=rf"\underline{{P}}^{{{_mark}}}(<threshold>, <margin>)",
            summary=f"Least coverage of a {_kind} set over the parameter space",
        )
        _fpr = define(
            f"fpr{_suffix}",
            _chance.at(theta=0),
            symbol=rf"\mathrm{{FPR}}^{{{_mark}}}(<threshold>)",
            summary=f"False positive rate of a {_kind} set",
        )
        define(
            f"expected_size{_suffix}",
            k * _chance + (d - k) * _fpr,
            domain=k <= d,
            symbol=rf"\mathrm{{E}}|S^{{{_mark}}}(<threshold>)|",
            summary=f"Expected number that a {_kind} set selects, at k signals equal to theta",
        )
        define(
            f"support_miss{_suffix}",
            1 - (1 - _delta) ** s,
            symbol=rf"m^{{{_mark}}}_{{\mathrm{{supp}}}}",
            summary=f"Least chance that a separable {_kind} selector misses the support",
        )

    selected_null_coverage = define(
        "selected_null_coverage",
        positive_part(Phi(-t) - Phi(-u)) / Phi(-t),
        symbol="p_{0|S}(<threshold>, <margin>)",
        summary="Chance that a mean of 0 is covered, given that it is selected",
    )
    classical_coverage = define(
        "classical_coverage",
        Phi(u) ** k,
        symbol="P_{<k>}(<margin>)",
        summary="Coverage of k one-sided intervals that are always given",
    )
    distance = define(
        "distance",
        u + (theta - u) * Phi(_cut - theta) - phi(theta - _cut),
        symbol="r(<threshold>, <margin>, <theta>)",
        summary="Expected distance from a mean to its lower bound",
    )
    length_ts = define(
        "length_ts",
        2 * u * selection_chance_ts,
        domain=_two_sided,
        symbol=r"\ell(<threshold>, <margin>, <theta>)",
        summary="Expected length of a two-sided interval",
    )
    risk_ts = define(
        "risk_ts",
        2 * u,
        domain=u >= 0,
        symbol=r"\overline{\ell}(<margin>)",
        summary="Supremum of length_ts",
    )
    kappa_sharp = define(
        "kappa_sharp",
        t_fpr - Phi_inv(1 - (1 - alpha) ** (1 / s)),
        symbol=r"\kappa_{\sharp}",
        summary="SNR at which support_miss is alpha, and above which sharp is valid",
    )
