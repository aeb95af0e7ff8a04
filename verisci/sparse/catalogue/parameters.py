"""The paper's parameters, in the order in which formulas list them."""

from verisci.symbolic.definition import Parameter

_COUNT, _POSITIVE, _LEVEL = "integers [1, inf)", "(0, inf)", "(0, 1)"

PARAMETERS = (
    Parameter("d", _COUNT, typical=(10, 1e9), meaning="the number of means"),
    Parameter("s", _COUNT, typical=(1, 1e4), meaning="the most means that are not 0"),
    Parameter(
        "s_hat", "[1/2, inf)", latex=r"\hat{s}", typical=(1, 1e4), meaning="the estimate of s"
    ),
    Parameter("size", _COUNT, latex="|S|", typical=(1, 1e4), meaning="the number selected"),
    Parameter("A", _POSITIVE, typical=(1, 1e3), meaning="the signals in a least favourable θ"),
    Parameter("B", _POSITIVE, typical=(1, 1e3), meaning="the signals raised above a"),
    Parameter("W", _POSITIVE, typical=(1, 100), meaning="the slack W_d of Corollary 7"),
    Parameter("V", _POSITIVE, typical=(1, 100), meaning="the slack V_s of Corollary 7"),
    Parameter("c", _POSITIVE, latex="c_s", typical=(1, 100), meaning="the sequence c_s of (2.3)"),
    Parameter(
        "snr", _POSITIVE, latex=r"a/\sigma", typical=(1, 20), meaning="the least signal, a/σ"
    ),
    Parameter("rho", _POSITIVE, typical=(0.5, 20), meaning="the size of a least favourable signal"),
    Parameter("m", "[0, inf)", typical=(0.1, 10), meaning="the bound on a set's risk"),
    Parameter("alpha", _LEVEL, "0.05", typical=(1e-4, 0.2), meaning="the non-coverage allowed"),
    Parameter(
        "alpha_prime",
        _LEVEL,
        "alpha/2",
        r"\alpha'",
        (1e-5, 0.1),
        "the part of alpha allowed for missing a signal",
    ),
    Parameter("delta", _LEVEL, "0.7", typical=(0.5, 0.999), meaning="the true negative rate"),
    Parameter("sigma", _POSITIVE, "1", typical=(0.1, 10), meaning="the noise's standard deviation"),
    Parameter("epsilon", _POSITIVE, typical=(0.01, 1), meaning="a small positive constant"),
    Parameter("C_prime", latex="C'", typical=(0, 20), meaning="a large enough constant"),
    Parameter("C_2", _POSITIVE, typical=(0.01, 10), meaning="the first constant of Lemma 14"),
    Parameter("C_4", _POSITIVE, typical=(0.01, 10), meaning="the second constant of Lemma 14"),
    Parameter("y", typical=(0.01, 40), meaning="a point of the normal tail"),
    Parameter("t", "(1, inf)", typical=(2, 1e12), meaning="the reciprocal of a tail probability"),
)
