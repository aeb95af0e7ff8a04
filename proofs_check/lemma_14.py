from proofs_check.proof_setting import NOTATION
from proofs_check.setting import EXAMPLE, LEVELS, LEVELS_AND_CONSTANT, RANGES
from verisci.audit import Claim, Counterexample, Inequality, Repair, Result, Search

lemma = Result(
    "Lemma 14",
    "The adaptive set selects about s coordinates",
    over=RANGES,
    let={"threshold": "t_adaptive"},
    at=EXAMPLE,
    formulas=NOTATION,
    claims=[
        Claim(
            "too-many",
            r"It selects $2s$ or more with probability at most $(C_2(d-s)/(sd))^s$. At worst all "
            "$s$ signals are selected, and the left side bounds the chance that $s$ nulls are.",
            Search("choose(n=d - s, k=s)*fpr^s <= oversize_bound"),
            over=["s in integers [1, 1e30]", "d in integers [2*s, inf)"],
            let={"C_2": 2},
            expect="supported",
        ),
        Claim(
            "too-few",
            r"For every $\theta \in \Theta^+(s,a)$, it selects $s/2$ or fewer with probability at "
            r"most $(C_4/s)^{s/2}$.",
            Counterexample(
                r"$\theta = 0$ lies in $\Theta^+(s,a)$. By the first fact and a union bound, "
                "nothing at all is selected there with probability above 0.9, at every size. By "
                "the second, the stated bound is at most 1/2 for large $s$, whatever $C_4$ is.",
                Inequality("d*fpr < 0.1", over="d in integers [2, inf)"),
                Inequality("undersize_bound <= 1/2", over="C_4 in (0, s/4]"),
                let=LEVELS | {"theta": 0},
            ),
            survives=r"Theorem 9 survives. Its proof needs only that $\hat{s}$ exceeds the true "
            "number of signals, which it does whenever no signal is missed.",
            repair=Repair(
                r"The same for $\|\theta\|_0 = s$. If a signal is missed with probability $q$, "
                "then $s/2$ of them are with probability at most $(4q)^{s/2}$.",
                Search(
                    "(4*(1 - selection_chance(theta=kappa_adaptive)))^(s/2) <= undersize_bound",
                    over=["s in integers [2, 1e30]", "d in integers [2*s, inf)"],
                    let=LEVELS_AND_CONSTANT | {"C_4": 1},
                ),
                expect="supported",
            ),
            headline=r"Lemma 14's second bound fails at $\theta = 0$; Theorem 9 survives.",
            expect="refuted",
        ),
    ],
)
