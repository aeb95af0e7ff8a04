import numpy as np

from proofs_check.proof_routes import normal_mean
from proofs_check.proof_setting import (
    ADAPTIVE,
    ADAPTIVE_PATHS,
    BY_BETA,
    FIXED,
    GROWING_TEXT,
    NOTATION,
    USUAL,
)
from verisci.audit import (
    Agrees,
    Claim,
    Counterexample,
    Inequality,
    Limit,
    Repair,
    Result,
    Slip,
    Trial,
)

FIRST_INDEX = "floor(log(4*s)/log(2)) + 1"
LAST_INDEX = "floor(log(d)/log(2))"


def mean_undershoot(theta: float, sigma: float) -> float:
    """Quadrature of (θ − X)₊, the most that any event can collect."""
    return normal_mean(lambda x: max(theta - x, 0), theta, sigma=sigma)


def cauchy_schwarz(rng: np.random.Generator, n: float) -> None:
    """Draw a law on n points, a variable and an event."""
    p, x = rng.dirichlet(np.ones(int(n))), rng.normal(3, 1, int(n))
    event = rng.uniform(size=int(n)) < rng.uniform()
    assert p @ (x * event) <= np.sqrt((p @ x**2) * (p @ event)) + 1e-12


proof = Result(
    "Appendix B.8",
    "Proof of Theorem 9: the risk",
    id="proof-b8.distance",
    proves=["theorem-9"],
    statement=r"Lengths are in units of $\sigma$, and $t^{ad}$ is the proof's $\eta$. "
    + GROWING_TEXT,
    over=[*ADAPTIVE, "theta in [0, inf)", "u in [0, inf)", "x in (-inf, inf)"],
    let=BY_BETA | {"S": "tail_square(t=s)"},
    at=USUAL,
    formulas=NOTATION,
    slips=[
        Slip(
            r"$\mathbb{P}(Z/\sigma < \cdot)$", r"$\mathbb{P}(Z < \cdot)$", "B.8, the bound on I₁₂"
        ),
        Slip(r"$\tilde{\xi}_d$", r"$\bar{\xi}_d$", "B.8, the bound on I₁₂"),
    ],
    claims=[
        Claim(
            "wider-margin",
            r"A wider margin can only lengthen $\theta - L$.",
            "theta - max(x - u, 0) <= theta - max(x - v, 0)",
            over="v in [u, inf)",
            expect="proved",
        ),
        Claim(
            "split",
            r"Dropping the part where $L \ge \theta$ and splitting at $X_j = u$ bounds $I_{11}$.",
            "theta - L <= (theta - x + u)*above(x=theta, y=L)*above(x=x, y=u) "
            "+ theta*above(x=theta, y=L)*at_most(x=x, y=u)",
            let={"L": "max(x - u, 0)"},
            expect="proved",
        ),
        Claim(
            "noise",
            r"On any event the mean of $\theta_j - X_j$ is at most $\sigma/\sqrt{2\pi}$, and so at "
            r"most $\sigma$.",
            Agrees(
                "sigma/sqrt(2*pi)",
                mean_undershoot,
                over=["theta in [0, 10]", "sigma in [0.1, 10]"],
                cases=6,
            ),
            expect="supported",
        ),
        Claim(
            "truncation",
            r"For a signal, $\theta\,\mathbb{P}(X_j \le u_{\alpha', 4s})$ is bounded. It falls "
            r"with $\theta$ from $u+2$ on, and tends to 0 at the least signal that (B) allows.",
            Inequality(
                "(theta + h)*Phi(u - theta - h) <= theta*Phi(u - theta)",
                over=["y in [2, inf)", "h in [0, inf)"],
                let={"theta": "u + y"},
            ),
            Limit(
                "kappa_adaptive*Phi(u_adaptive(s_hat=4*s) - kappa_adaptive) == 0",
                let=FIXED,
                paths=ADAPTIVE_PATHS,
            ),
            ref="Appendix B.8, equation B.27",
            expect="supported",
        ),
        Claim(
            "unselected",
            r"If $\theta$ clears the threshold $w$ by at least $z$, Lemma 16 bounds $I_{12}$, with "
            r"$C = 1/\sqrt{2\pi}$.",
            "theta*Phi(w - theta) <= (1 + w/(theta - w)) * exp(-z^2/2)/sqrt(2*pi)",
            over=["w in [0, inf)", "theta in (w, inf)", "z in [0, theta - w]"],
            expect="proved",
        ),
        Claim(
            "floor-factor",
            r"$\exp(-\bar{\xi}_d^2/2) = \sqrt{\log s}/\log(d-s)$.",
            "exp(-xi_bar^2/2) == sqrt(log(s))/log(d - s)",
            over="j in integers [0, inf)",
            let={"d": "2*s + j"},
            expect="proved",
        ),
        Claim(
            "unselected-limit",
            r"The factor of $C$ in the bound on $I_{12}$ is at most 2 for large sizes: it tends "
            r"to 0. The paths take $C'' = C'$.",
            Limit(
                "(1 + sqrt(tail_square(t=d))/sqrt(S)) * sqrt(log(s))/log(d - s) == 0",
                let=FIXED,
                paths=ADAPTIVE_PATHS,
            ),
            expect="supported",
        ),
        Claim(
            "first-index",
            r"There is a $t_0 \le T$ with $2^{t_0-1} \le 4s < 2^{t_0}$.",
            Counterexample(
                r"The grid stops at $2^T \le d$, and the theorem allows $d \le 4s$.",
                f"{FIRST_INDEX} > {LAST_INDEX}",
                let={"d": "4*s"},
            ),
            expect="refuted",
            survives=r"Theorem 9 stands: in that case $\hat{s}$ never exceeds $4s$ on the grid, "
            r"and $I_2$ is 0.",
            repair=Repair(
                r"There is one if $d \ge 8s$, for then $2^{t_0} \le d$.",
                "2^t_0 <= d",
                over=["d in integers [8*s, inf)", "t_0 in integers [1, inf)"],
                given="2^(t_0 - 1) <= 4*s",
                expect="proved",
            ),
        ),
        Claim(
            "cauchy-schwarz",
            r"On the event $\hat{s} = 2^t$, the mean of $\theta_j - L_j$ is at most its root mean "
            "square times the root of the event's chance.",
            Trial(cauchy_schwarz, over="n in integers [1, 30]"),
            expect="supported",
        ),
        Claim(
            "excess",
            r"$2^{t_0-1} > 2s$, so that $2^{t-1} - s \ge 2^{t-1} - 2^{t_0-2}$.",
            "2^(t_0 - 1) > 2*s",
            "2^(t - 1) - s >= 2^(t - 1) - 2^(t_0 - 2)",
            over=["t_0 in integers [1, inf)", "t in integers [t_0, inf)"],
            given="4*s < 2^t_0",
            expect="proved",
        ),
        Claim(
            "shell",
            r"With $k = 2^{t-1} - s$, the chance of $\hat{s} = 2^t$ is at most $(C'/k)^k$; "
            r"$C' = eK$ will do, where $K/d$ bounds a null's chance of selection.",
            Inequality("choose(n=k + j, k=k) <= ((k + j)*e/k)^k", over="j in integers [0, inf)"),
            "((d - s)*e/k)^k * (K/d)^k <= (e*K/k)^k",
            over=["k in integers [1, inf)", "K in (0, inf)"],
            expect="proved",
        ),
        Claim(
            "shell-power",
            r"For $k$ large enough, $(K/k)^{k/2} \le K/k$; $k \ge K \vee 2$ will do.",
            "(K/k)^(k/2) <= K/k",
            over=["k in integers [2, inf)", "K in (0, k]"],
            expect="proved",
        ),
        Claim(
            "reindex",
            "With $t = t_0 + q$, each term of the bound on $I_2$ splits in two.",
            "sqrt(t_0 + q)/(2^(q + t_0 - 1) - 2^(t_0 - 2)) <= "
            "(sqrt(t_0) + sqrt(q))/(2^(t_0 - 2)*(2^(q + 1) - 1))",
            over=["t_0 in integers [1, inf)", "q in integers [0, inf)"],
            expect="proved",
        ),
        Claim(
            "series",
            "Both series converge: their terms lie below those of geometric series.",
            "1/(2^(q + 1) - 1) <= (1/2)^q",
            "sqrt(q)/(2^(q + 1) - 1) <= (3/4)^q",
            over="q in integers [0, inf)",
            expect="proved",
        ),
        Claim(
            "remainder",
            r"The bound on $I_2$ stays bounded, as $t_0 \ge 3$.",
            "(sqrt(t_0) + 1)/2^(t_0 - 2) <= 2",
            over="t_0 in integers [3, inf)",
            expect="proved",
        ),
        Claim(
            "margin-limit",
            r"$u_{\alpha', 4s}$ is asymptotic to $\sqrt{2\log s}$.",
            Limit("u_adaptive(s_hat=4*s)/sqrt(2*log(s)) == 1", let=FIXED, paths=[{"s": "n"}]),
            expect="supported",
        ),
    ],
)
