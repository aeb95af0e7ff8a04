from proofs_check.setting import EXAMPLE, RANGES
from verisci.audit import Claim, Result

section = Result(
    "Section 1",
    "What the two requirements imply",
    statement=r"A sparse confidence set covers $\theta$ with probability $1-\alpha$ (1.5) and "
    r"selects a null with probability at most $1-\delta$ (1.6). Throughout, $t$ is a selection "
    r"threshold and $u$ a margin, both in units of $\sigma$.",
    over=[*RANGES, "k in integers [0, s]"],
    at=EXAMPLE,
    claims=[
        Claim(
            "expected-size",
            r"With $k \le s$ signals, at most $s + (d-s)(1-\delta)$ coordinates are selected on "
            "average.",
            "k + (d - k)*(1 - delta) <= size_bound",
            expect="proved",
        ),
        Claim(
            "degenerate-intervals",
            r"So at least $(d-s)\delta$ intervals are the single point 0, on average.",
            "d - size_bound == (d - s)*delta",
            expect="proved",
        ),
        Claim(
            "bonferroni-outside",
            "Bonferroni's set covers at every SNR, but its false positive rate of 1 puts it "
            r"outside $\mathcal{M}_+$.",
            "classical_coverage(k=d, margin=u_bonferroni) >= 1 - alpha",
            "1 > 1 - delta",
            ref="Section 1.3",
            note=r"Every lower bound below is over a class with $S \in \mathcal{F}(\delta)$. None "
            "says that valid intervals are impossible at low SNR, only that sparse ones are.",
            expect="proved",
        ),
    ],
)
