"""Spot values that were computed apart from this code."""

import mpmath
import pytest

from verisci import formulas

LEVELS = {"alpha": "0.05", "alpha_prime": "0.04"}


@pytest.mark.parametrize(
    ("name", "at", "expected"),
    [
        ("Delta", {"delta": 0.7, "snr": 4.5}, "0.000035101093972212154985"),
        ("Delta_ts", {"delta": 0.7, "snr": 4.5}, "0.00026651686331025081486"),
        ("support_bound", {"s": 37, "delta": 0.55, "snr": 21}, "1.6951200855247243832e-95"),
        ("kappa_star", {"s": 1200, "delta": 0.55, **LEVELS}, "4.1135402834619914558"),
        ("kappa_hat", {"d": 5000, "s": 1200, "alpha_prime": 0.01}, "8.6198744067725343944"),
        ("kappa_star2", {"s": 37, "delta": 0.55, "alpha_prime": 0.02}, "3.3655533895216918632"),
        ("kappa_bar", {"d": 10**9, "s": 3, **LEVELS}, "8.9573188988551088243"),
        ("phi_star", {"s": 1200, "delta": 0.999, "alpha_prime": 0.02}, "7.5959501164557641673"),
        ("phi_star2", {"s": 37, "delta": 0.55, **LEVELS}, "3.9953070690270870928"),
        ("phi_bar", {"d": 5000, "s": 3, **LEVELS}, "7.3092022677842356223"),
        ("u_hat", {"d": 10**9, "s": 1200, "snr": 8, **LEVELS}, "6.7060231554951362873"),
        ("u_hat_ts", {"d": 5000, "s": 3, "snr": 10, **LEVELS}, "2.9351994770244517795"),
        ("g", {"d": 5000, "A": 900, "rho": 3.3, "sigma": 1.5}, "0.50821443335568541060"),
        ("R", {"rho": 19, "sigma": 1.5}, "5.3240789066975594892e-38"),
        ("G", {"d": 5000, "A": 2, "rho": 2.1, "m": 0.4, "sigma": 1.5}, "0.60953727081213606830"),
        ("g_ts", {"d": 5000, "A": 900, "rho": 3.3}, "0.25620696183052640094"),
        ("G_ts", {"d": 10**9, "A": 2, "rho": 3.3, "m": 0.4}, "0.63736244468016511580"),
        ("tail_lower", {"y": 2.5}, "0.0061485958158830448096"),
        ("tail_upper", {"y": 33}, "4.0625345478338765704e-239"),
    ],
)
def test_spot_values_in_every_engine(name, at, expected):
    formula = formulas.catalogue[name]
    with mpmath.workdps(40):
        for engine in ("ball", "mpmath"):
            assert mpmath.nstr(formula.evaluate(20, engine, **at), 20) == mpmath.nstr(
                mpmath.mpf(expected), 20
            )
    assert formula(**{k: float(v) for k, v in at.items()}) == pytest.approx(
        float(expected), rel=1e-12, abs=0
    )


@pytest.mark.parametrize(
    ("exact", "asymptotic"),
    [
        ("kappa_star", "kappa_star2"),
        ("phi_star", "phi_star2"),
        ("u_hat_low", "u_bar_low"),
        ("u_hat_ts_low", "u_bar_ts_low"),
    ],
)
def test_asymptotic_forms_approach_the_exact_ones(exact, asymptotic):
    at = {"d": "1e2000", "s": "1e1000"}
    gap = formulas.catalogue[exact].evaluate(**at) - formulas.catalogue[asymptotic].evaluate(**at)
    # A wrong factor of 2 under the logarithm would leave a gap of 0.007.
    assert abs(gap) < 1e-4
