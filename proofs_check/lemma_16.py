from verisci.audit import Claim, Result

lemma = Result(
    "Lemma 16",
    "Bounds on the normal tail and quantile",
    over=["y in (0, inf)", "t in (2, inf)"],
    claims=[
        Claim(
            "tail-lower",
            "The normal tail lies strictly above its lower bound.",
            "tail_lower < 1 - Phi(y)",
            headline="Lemma 16's bounds on the normal tail and quantile, on which the proofs rest, "
            "hold on their whole ranges.",
            expect="proved",
        ),
        Claim(
            "tail-upper",
            "The normal tail is at most its upper bound.",
            "1 - Phi(y) <= tail_upper",
            expect="proved",
        ),
        Claim(
            "quantile-lower",
            "The upper quantile is at least its lower bound.",
            "quantile_lower <= Phi_inv(1 - 1/t)",
            expect="proved",
        ),
        Claim(
            "quantile-upper",
            "The upper quantile is at most its upper bound.",
            "Phi_inv(1 - 1/t) <= quantile_upper",
            expect="proved",
        ),
    ],
)
