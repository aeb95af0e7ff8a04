from proofs_check.setting import BAR, EXAMPLE, HAT
from verisci.audit import Claim, Inequality, Result, Search, Table

AS_SIMULATED = EXAMPLE | {"theta": "snr", "k": "s"}

sizes = Result(
    "Section 6",
    "The number selected (Figure 2)",
    over="snr in (0, 12]",
    let=AS_SIMULATED,
    claims=[
        Claim(
            "flat-size",
            r"At a small SNR the selector is $X_j/\sigma \ge \Phi^{-1}(\delta)$, so the logarithm "
            "of its size is nearly constant.",
            "t_hat == t_fpr",
            "0 <= log(expected_size(theta=4)/expected_size) <= 0.1",
            over="snr in [1, 4]",
            let={"threshold": "t_fpr"},
            expect="proved",
        ),
        Claim(
            "shrinking-size",
            "As the SNR grows further, the number selected falls, and ends at the true sparsity.",
            Search(
                "expected_size(threshold=t_hat(snr=later), theta=later)"
                " <= expected_size(threshold=t_hat)",
                over=["snr in [kappa_star, 12]", "later in [snr, 12]"],
            ),
            *(
                Search("abs(expected_size - s) <= 0.1", over="snr in [8, 12]", let=rule, cases=24)
                for rule in (HAT, BAR)
            ),
            expect="supported",
        ),
        Claim(
            "plugin-size",
            "At a small SNR the plug-in selector finds very few signals, which explains its low "
            "coverage.",
            "s*selection_chance <= 5",
            Inequality("1 - selection_chance^s >= 0.999", over="snr in (0, 5]"),
            over="snr in (0, 2]",
            let={"threshold": "t_plugin"},
            expect="proved",
        ),
    ],
)


def at_level(formula: str, rule: dict[str, str], level: str, snr: str = "snr") -> str:
    """A formula of the set `rule`, with α′ = level."""
    bound = [f"{key}={name}(alpha_prime={level}, snr={snr})" for key, name in rule.items()]
    signal = "theta" if formula == "distance" else "snr"
    return f"{formula}({', '.join(bound)}, {signal}={snr})"


def spread(rule: dict[str, str], snr: str) -> str:
    ends = [at_level("worst_coverage", rule, level, snr) for level in ("0.045", "0.005")]
    return f"abs({ends[0]} - {ends[1]})"


TWO_LEVELS = ["lower in [0.005, 0.045)", "higher in (lower, 0.045]"]

sensitivity = Result(
    "Section 6",
    "The choice of α′ (Figure 3)",
    statement=r"The text does not give the figure's grid; we take $\alpha'$ from 0.005 to 0.045.",
    let=EXAMPLE,
    claims=[
        Claim(
            "moderate-snr",
            r"At SNR 3.8, raising $\alpha'$ brings coverage closer to its level, and slightly "
            "inflates the distance.",
            *(
                Search(
                    f"{at_level(formula, rule, 'lower')} < {at_level(formula, rule, 'higher')}"
                    f" < {ceiling}",
                    cases=24,
                )
                for rule in (HAT, BAR)
                for formula, ceiling in (("worst_coverage", "1 - alpha"), ("distance", "snr"))
            ),
            over=TWO_LEVELS,
            let={"snr": "3.8"},
            note=r"No $\alpha'$ reaches the level: below an SNR of {{kappa_sharp}} no set with a "
            "separable selector is valid.",
            expect="supported",
        ),
        Claim(
            "high-snr-coverage",
            r"At SNR 9 the coverage of $\widehat{M}$ depends less on $\alpha'$ than at SNR 3.8.",
            f"{spread(HAT, '9')} < {spread(HAT, '3.8')}",
            checks=Table(
                "Exact coverage.",
                {
                    f"${symbol}$, SNR {snr}": at_level("worst_coverage", rule, "alpha_prime", snr)
                    for symbol, rule in ((r"\widehat{M}", HAT), (r"\bar{M}", BAR))
                    for snr in ("3.8", "9")
                },
                rows=[{"alpha_prime": level} for level in ("0.005", "0.025", "0.045")],
                digits=3,
            ),
            note=r"The sentence does not say which set it means. The coverage of $\bar{M}$ moves "
            "about as much at SNR 9 as at 3.8, though on the safe side.",
            expect="proved",
        ),
        Claim(
            "high-snr-distance",
            r"At SNR 9 the distance is much larger when $\alpha'$ is close to $\alpha$.",
            *(
                f"{at_level('distance', rule, '0.049')} > 1.2*{at_level('distance', rule, '0.025')}"
                for rule in (HAT, BAR)
            ),
            let={"snr": 9},
            expect="proved",
        ),
        Claim(
            "half-level",
            r"The distance is not very sensitive to $\alpha'$, so $\alpha/2$ is a fair choice.",
            *(
                Search(
                    f"{at_level('distance', rule, 'alpha/2')}"
                    f" <= 1.05*{at_level('distance', rule, 'lower')}",
                    let={"snr": snr},
                    cases=16,
                )
                for rule in (HAT, BAR)
                for snr in ("3.8", "9")
            ),
            over=TWO_LEVELS[0],
            expect="supported",
        ),
    ],
)
