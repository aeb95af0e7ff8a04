from proofs_check.proof_setting import BY_BETA, FIXED, GROWING, GROWING_TEXT, SPLIT, USUAL
from verisci.audit import Claim, Counterexample, Inequality, Limit, Repair, Result, Slip

SPARSE = "d in integers [2*s, inf)"

proof = Result(
    "Appendix C.1",
    "Proof of Proposition 17",
    id="proof-c1",
    proves=["proposition-17"],
    statement=r"Lengths are in units of $\sigma$. " + GROWING_TEXT,
    over=GROWING,
    let=BY_BETA | {"sigma": 1},
    at=USUAL,
    slips=[
        Slip(
            r"$\Phi(\frac{1}{2} - \epsilon)\sqrt{2\log d}$",
            r"$\Phi((\frac{1}{2} - \epsilon)\sqrt{2\log d})$",
            "C.1, case 1",
        ),
        Slip(r"$C_s$", r"$C_{s,\alpha'}$", "C.1, case 2"),
    ],
    claims=[
        Claim(
            "low-event",
            r"In case 1, $\bar{L}_j = 0$ just when $X_j/\sigma \le \bar{u}_{\alpha'}$, as the "
            r"margin exceeds the threshold once $d \ge 2(\alpha-\alpha')/(1-\delta)$.",
            "1 - Phi(u_bar_low) <= 2*beta/d",
            over="d in integers [5, inf)",
            ref="Appendix C.1, case 1",
            expect="proved",
        ),
        Claim(
            "low-direction",
            r"In case 1, $\mathbb{P}(\bar{L}_j = 0)$ is at most its value at $a = m^*$.",
            Counterexample(
                r"A smaller signal makes $\bar{L}_j = 0$ more likely. With $d = s^9$ the signal "
                r"$\kappa^{**}$ lies in case 1 and below $m^*$ for every $s \ge 100$.",
                "snr < kappa_bar",
                "snr < risk_rate_low",
                "Phi(u_bar_low - snr) > Phi(u_bar_low - risk_rate_low)",
                over="s in integers [100, inf)",
                let=SPLIT | {"delta": "0.7", "d": "s^9", "snr": "kappa_star2"},
            ),
            ref="Appendix C.1, case 1",
            expect="refuted",
            survives=r"Proposition 17 stands: the proof needs $\ge$, and that is what holds.",
            repair=Repair(
                "The chance is at least that value, for any margin $u$.",
                "Phi(u - snr) >= Phi(u - risk_rate_low)",
                over=["d in integers [2, inf)", "u in (-inf, inf)", "snr in (0, risk_rate_low]"],
                expect="proved",
            ),
        ),
        Claim(
            "low-rate",
            r"For any $\epsilon > 0$ that value is in the end at least "
            r"$\Phi((1/2-\epsilon)\sqrt{2\log d})$.",
            Limit(
                "(u_bar_low - risk_rate_low)/sqrt(2*log(d)) == 1/2",
                over="d in integers [5, inf)",
                let=FIXED,
                paths=[{"d": "n"}],
            ),
            ref="Appendix C.1, case 1",
            expect="supported",
        ),
        Claim(
            "low-limit",
            r"That bound tends to 1: for $\epsilon \le 1/4$ it is at least $1 - d^{-1/16}$.",
            "Phi((1/2 - epsilon)*sqrt(2*log(d))) >= 1 - d^(-1/16)",
            over=["d in integers [1, inf)", "epsilon in (0, 1/4]"],
            ref="Appendix C.1, case 1",
            expect="proved",
        ),
        Claim(
            "high-event",
            r"In case 2, $\bar{L}_j = 0$ just when $X_j/\sigma \le \bar{u}_{\alpha'}$.",
            Counterexample(
                r"$\bar{L}_j$ is 0 also when $j$ is not selected, and if $d > 2s$ the threshold "
                r"exceeds the margin, for every $s$. At the sizes of Section 6 the chance is "
                "{{Phi(t_bar_high - snr)}}, against the printed {{Phi(u_bar_high - snr)}}.",
                "Phi(t_bar_high - snr) > Phi(u_bar_high - snr)",
                let=SPLIT | {"d": "10*s", "snr": "kappa_bar"},
            ),
            ref="Appendix C.1, case 2",
            expect="refuted",
            survives="Proposition 17 stands, as the next bound holds for the threshold too.",
            repair=Repair(
                r"The chance that $X_j/\sigma$ is below the threshold, which by B.4 is at least "
                "the margin, has the printed bound.",
                "Phi(t_bar_high - snr) <= Phi(-z_signal)",
                given="snr >= kappa_bar",
                expect="proved",
            ),
        ),
        Claim(
            "high-bound",
            r"In case 2, "
            r"$\Phi(\bar{u}_{\alpha'} - a/\sigma) \le "
            r"\Phi(-\sqrt{2\log(s/(C_{s,\alpha'}\alpha'))})$, as the margin is at most the "
            "threshold.",
            Inequality("u_bar_high <= t_bar_high", over=SPARSE),
            Inequality(
                "Phi(u - snr) <= Phi(-z_signal)",
                over="u in (-inf, t_bar_high]",
                given="snr >= kappa_bar",
            ),
            ref="Appendix C.1, case 2",
            expect="proved",
        ),
        Claim(
            "high-tail",
            r"That is at most $cC_{s,\alpha'}/s$; $c = \alpha'/2$ will do.",
            "Phi(-z_signal) <= alpha_prime/2 * C/s",
            over="alpha_prime in (0, 1)",
            ref="Appendix C.1, case 2",
            expect="proved",
        ),
        Claim(
            "high-limit",
            r"$C_{s,\alpha'}/s$ tends to 0.",
            Limit("C/s == 0", let=FIXED, paths=[{"s": "n"}]),
            ref="Appendix C.1, case 2",
            expect="supported",
        ),
    ],
)
