import numpy as np

from proofs_check.setting import EXAMPLE, RANGES
from proofs_check.trials import assert_frequency
from verisci import formulas
from verisci.audit import Claim, Counterexample, Repair, Result, Search, Slip, Table, Trial

# A set that is sometimes far too high, which the signed risk counts in its favour.
CONSTRUCTION = {"d": 100_000, "s": 5, "alpha": "0.05", "alpha_prime": "0.025", "delta": "0.7"}
CONSTRUCTION |= {"sigma": 1, "threshold": "t_fpr", "margin": "Phi_inv(1 - 0.02/d)"}
CONSTRUCTION |= {"bonus": 10_000, "p": "0.01"}
# For a normal X, the chance that frac(1000·X) < p, alone or with X ≥ t, is this near to even.
UNEVEN = "p/1000"
MISS = f"1 - worst_coverage + p + {UNEVEN}"
RISK = f"margin - bonus*(p*fpr - {UNEVEN})"
ARGUMENT = (
    r"Select where $X_j \ge t$ and subtract the margin $u$; then, if the fractional part of "
    r"$1000X_1$ is below $p$, add the bonus to every selected $L_j$. That event has probability "
    r"$p$, to within $p/1000$, for every $\theta$. So the set fails at most "
    f"{{{{{MISS} | 3}}}} of the time, and is in the class. Without the bonus its risk is "
    r"$u$, as $t \le u$. But every coordinate is selected at "
    r"least as often as a null, so every $\mathbb{E}(\theta_j - L_j)$ is at most "
    f"{{{{{RISK} | 3}}}}."
)


def simulated(
    rng: np.random.Generator, d: int, s: int, snr: float, margin: float, bonus: float, p: float
) -> None:
    """Simulated with s signals, the construction covers, and has a mean distance below 0 at a
    signal and at a null."""
    from scipy.special import ndtr

    runs, theta = 100_000, np.append(np.full(s, snr), 0)
    x = rng.normal(theta, size=(runs, s + 1))
    jackpot = (1000 * x[:, :1]) % 1 < p
    lower = (x >= formulas.t_fpr()) * (np.maximum(x - margin, 0) + bonus * jackpot)
    # Of the other nulls, all that matters is whether one passes the margin.
    others = (rng.binomial(d - s - 1, ndtr(-margin), runs) > 0) | jackpot[:, 0]
    missed = (x[:, :s] < formulas.t_fpr()).any(axis=1)
    assert_frequency(missed | others | (lower > theta).any(axis=1), 0, 0.05, "A miss")
    assert np.mean(theta - lower, axis=0).max() < 0


def part(id: str, ref: str, snr: str, case: str, bound: str, words: str, **more: str) -> Claim:
    at_witness = CONSTRUCTION | {"snr": snr}
    return Claim(
        id,
        f"{words}, every valid set has a risk of at least the bound in {ref}.",
        Counterexample(
            f"{ARGUMENT} The theorem's bound is {{{{{bound}}}}}.",
            case,
            f"{MISS} <= alpha",
            "threshold <= margin",
            f"{RISK} < {bound}",
            let=at_witness,
        ),
        checks=Trial(simulated, let=at_witness),
        ref=ref,
        survives=r"The class drops $L_j \le X_j \vee 0$, but the risk (1.7) is signed, so rare "
        "huge overshoots lower it without limit. The paper's proof is right for the positive "
        "part, and no other result uses this one.",
        repair=Repair(
            r"The same for the risk $\mathbb{E}(\theta_j - L_j)_+$. The family searched has any "
            "threshold, margin and chance $p$ of a bonus; the right side is its risk at a large "
            "mean.",
            Search(
                f"{bound} <= sigma*(1 - p)*(margin*Phi(margin) + phi(margin))",
                over=[
                    "s in integers [1, 50]",
                    "d in integers [1e4*s, 1e12]",
                    "delta in [0.1, 0.7]",
                    "alpha in [0.05, 0.5)",
                    "snr in [2, 6]",
                    "threshold in [t_fpr, 3]",
                    "p in [0, alpha/2]",
                    "margin in [0, 10]",
                ],
                given=[case, "1 - worst_coverage + p <= alpha"],
                let={"alpha_prime": "alpha/2", "sigma": 1},
                cases=30,
            ),
            checks=Table(
                "The slack: the bound, and the risk of the best valid threshold rule.",
                {"Bound": bound, "sharp (ours)": "sharp_risk"},
                rows=[{name: at_witness[name] for name in ("d", "s", "snr")}],
                digits=3,
            ),
            expect="supported",
        ),
        headline=more.get("headline", ""),
        expect="refuted",
    )


theorem = Result(
    "Theorem 20",
    "Lower bounds for sets that are not separable",
    over=RANGES,
    at=EXAMPLE,
    slips=[Slip("Corollary 3.3", "Corollary 8", "Appendix C.4")],
    claims=[
        part(
            "low-snr",
            "(C2)",
            "3.2",
            "kappa_star2 <= snr <= kappa_le_cam",
            "risk_bound_low",
            r"If $\kappa^{**} \le a/\sigma \le \sqrt{\log(d\eta^2 + 1)}$",
            headline="Theorem 20 is false as stated, in both parts: a valid set can have a "
            r"negative risk. Its proof works for the risk $\mathbb{E}(\theta_j - L_j)_+$.",
        ),
        part(
            "high-snr",
            "(C3)",
            "4",
            "snr >= kappa_le_cam",
            "risk_bound_high",
            r"If $a/\sigma \ge \sqrt{\log(d\eta^2 + 1)}$",
        ),
    ],
)
