from proofs_check.setting import EXAMPLE, LEVELS_AND_CONSTANT, PATHS, RANGES, VERY_SPARSE
from verisci.audit import Claim, Limit, Result, Search

DEVIATE = {"y": "sqrt(2*log(s) - log(log(s)) + C_1)"}
LAST = "sqrt(2/pi)*sqrt(log(s))*exp(-C_1/2)/(3*y)"
LEAST_LOSS = "s*g(A=s, rho=sigma*kappa_tilde)"

remark = Result(
    "Remark 4",
    "Support recovery is out of reach",
    statement=r"$C_1$ is the remark's constant $C$. The exact minimax Hamming loss is "
    r"$s\,g(d, s, a)$, with $g$ from Theorem 6.",
    over=RANGES,
    at=EXAMPLE,
    claims=[
        Claim(
            "oracle",
            r"The oracle's expected distance is asymptotically $\sigma\sqrt{2\log s}$.",
            Limit(
                "distance(threshold=u_oracle, margin=u_oracle)/sqrt(2*log(s)) == 1",
                paths=[PATHS[0] | {"theta": snr} for snr in ("kappa_tilde", "kappa_star2")],
            ),
            let=LEVELS_AND_CONSTANT,
            note="This is at the signal sizes of Corollary 8. The distance never exceeds "
            r"$\theta_j$, so it is shorter for a signal below $\sigma\sqrt{2\log s}$.",
            expect="supported",
        ),
        Claim(
            "hamming",
            r"At $a/\sigma = \tilde{\kappa}$ and for $d$ large enough, the Hamming loss is at "
            r"least $s\Phi(-\Delta)$, with the remark's $W$.",
            Limit(f"{LEAST_LOSS}/hamming_bound >= 1", paths=[*PATHS[:2], VERY_SPARSE]),
            let=LEVELS_AND_CONSTANT,
            expect="supported",
        ),
        Claim(
            "excess",
            r"For $d$ large enough, $\tilde{\kappa}^2 \le 2\log((d-s)/s) + W$, as the cited "
            "theorem needs.",
            Search(
                "kappa_tilde^2 <= 2*log((d - s)/s) + W_hamming",
                over=["s in integers [3, inf)", "d in integers [2*s, inf)", "C_prime in [0, 12]"],
                given=["log(log(d - s)) + log(log(s)) >= 2*C_prime", "log(d) <= s^2"],
            ),
            note=r"The printed $W$ leaves out $2C' - \log\log(d-s) - \log\log s$. That is the safe "
            r"direction only once $\log(d-s)\log s \ge e^{2C'}$; at the paper's sizes, and with "
            "$C'$ = 10, $W$ is {{W_hamming(C_prime=10)}} where the exact excess is "
            "{{kappa_tilde(C_prime=10)^2 - 2*log((d - s)/s)}}.",
            expect="supported",
        ),
        Claim(
            "deviate",
            r"With $s = \log d$ large enough, $\Delta \le \sqrt{2\log s - \log\log s + C_1}$.",
            Limit("Delta_hamming^2 - y^2 <= 0", paths=VERY_SPARSE),
            let=LEVELS_AND_CONSTANT | DEVIATE | {"C_1": "C_prime + 1"},
            expect="supported",
        ),
        Claim(
            "tail",
            "The second inequality of the display holds, once the root $y$ is at least 1.16.",
            f"s*Phi(-y) >= {LAST}",
            over=["s in integers [2, inf)", "y in [1.16, inf)"],
            let={"C_1": "y^2 - 2*log(s) + log(log(s))"},
            expect="proved",
        ),
        Claim(
            "positive-limit",
            r"Its right side tends to $e^{-C_1/2}/(3\sqrt{\pi})$.",
            Limit(f"{LAST} == exp(-C_1/2)/(3*sqrt(pi))", paths={"s": "n"}),
            let=DEVIATE | {"C_1": 11},
            note="The bound is positive but small: with this $C_1$ it is "
            "{{exp(-C_1/2)/(3*sqrt(pi)) | 2}} wrong coordinates on average.",
            expect="supported",
        ),
    ],
)
