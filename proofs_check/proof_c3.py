from proofs_check.proof_routes import normal_mean
from proofs_check.proof_setting import NOTATION
from proofs_check.setting import LEVELS, RANGES
from verisci.audit import Agrees, Claim, Inequality, Limit, Result

# C_d/s grows slowly on one path and quickly on the other.
GROWTH = (
    {"s": "ceil(log(n))", "d": "n", "snr": "s*log(s)*sqrt(log(d))"},
    {"s": "ceil(log(n))", "d": "10*s", "snr": "s^2*sqrt(log(d))"},
)


def selected_noise(theta: float, t: float) -> float:
    """Quadrature of θ − X over X > t."""
    return normal_mean(lambda x: (theta - x) * (x > t), theta, t)


proof = Result(
    "Appendix C.3",
    "Proof of Proposition 19",
    id="proof-c3",
    proves=["proposition-19"],
    statement=r"Lengths are in units of $\sigma$; $B$ is the threshold and $u$ the margin.",
    over=[*RANGES, "theta in [0, inf)", "u in [0, inf)"],
    formulas=NOTATION,
    claims=[
        Claim(
            "decomposition",
            r"$\theta - L$ is the sum of the four terms, wherever $X_j$ is neither $u$ nor $B$.",
            "theta - max(x - u, 0)*at_most(x=B, y=x) == u "
            "+ (theta - x)*above(x=x, y=u)*above(x=x, y=B) "
            "+ (theta - u)*above(x=u, y=x)*above(x=x, y=B) + (theta - u)*above(x=B, y=x)",
            over=["x in (-inf, inf)", "B in (-inf, inf)"],
            given=["x != u", "x != B"],
            expect="proved",
        ),
        Claim(
            "noise",
            r"With $t = u \vee B$, $I_2$ is $-\varphi(t - \theta)$, and so at most 1 in size.",
            Agrees("-phi(t - theta)", selected_noise, over=["theta in [0, 5]", "t in [0.5, 5]"]),
            Inequality("phi(t - theta) <= 1", over="t in (-inf, inf)"),
            expect="supported",
        ),
        Claim(
            "truncation",
            r"For $\theta \ge u$, $|I_3| \le 1/\sqrt{2\pi}$.",
            "(theta - u)*max(Phi(u - theta) - Phi(B - theta), 0) <= (theta - u)*Phi(u - theta)",
            "(theta - u)*Phi(u - theta) <= 1/sqrt(2*pi)",
            over=["theta in [u, inf)", "B in (-inf, inf)"],
            expect="proved",
        ),
        Claim(
            "unselected",
            r"$I_4 = (a/\sigma - u)\alpha'/s$, since the signal is far above $\kappa^*$.",
            "(snr - u)*Phi(t_hat - snr) == (snr - u)*alpha_prime/s",
            given="snr >= kappa_star",
            expect="proved",
        ),
        Claim(
            "margin",
            r"The margin is negligible beside the signal, and even beside $C_d\sqrt{\log d}/s$.",
            Limit("u_hat/(snr/s) == 0", let=LEVELS, paths=GROWTH),
            expect="supported",
        ),
        Claim(
            "order",
            r"So $\mathbb{E}(\theta_j - \hat{L}_j)$ has the order of $I_4$: its ratio to "
            r"$C_d\sqrt{\log d}/s$ tends to $\alpha'$.",
            Limit(
                "distance(threshold=t_hat, margin=u_hat, theta=snr)/risk_rate_hat == alpha_prime",
                let=LEVELS,
                paths=GROWTH,
            ),
            expect="supported",
        ),
    ],
)
