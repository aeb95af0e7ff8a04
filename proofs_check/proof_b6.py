from proofs_check.proof_setting import LOG_ODDS, LOG_ODDS_PATHS, LOG_ODDS_RANGES
from verisci.audit import Claim, Counterexample, Inequality, Limit, Repair, Result

# The pieces of the displays.
GAIN, COST, SHARE = "(g_lower - 1/2)", "1/(4*sqrt(pi*L))", "A/(d - A)"
ODDS = "A*(g - (m_star + R)/rho)"
BEFORE = f"A*({GAIN} + W/A - {COST}*(1 - {SHARE}) - R/rho)"
AFTER = f"A*({GAIN} + W/A - {COST})"
ALLOWED = {"W": "A/4", "sigma": 1}

proof = Result(
    "Appendix B.6",
    "Proof of Corollary 7",
    id="proof-b6",
    proves=["corollary-7"],
    statement=r"Write $L = \log(d/A_d - 1)$, which tends to infinity, and $\rho$ for $a_1$. Case "
    r"(3) is the same with $s$, $B_s$ and $V_s$ for $d$, $A_d$ and $W_d$.",
    over=[*LOG_ODDS_RANGES, "W in (0, inf)"],
    let=LOG_ODDS,
    at={"d": 1000, "L": "log(99)", "W": 3, "sigma": 1},
    claims=[
        Claim(
            "monotone",
            r"$G$ does not increase with $m$.",
            "G >= G(m=m + h)",
            over=["A in (0, d)", "rho in (0, inf)", "m in (0, inf)", "h in [0, inf)"],
            expect="proved",
        ),
        Claim(
            "g-value",
            r"At $\rho = a_1$ the second term of $g$ is $1/2$.",
            "g == 1/2 + (d - A)/A * Phi(-kappa_middle)",
            ref="Appendix B.6, equation B.15",
            expect="proved",
        ),
        Claim(
            "g-bound",
            r"Lemma 16 bounds $g$ from below.",
            "g >= g_lower",
            ref="Appendix B.6, equation B.15",
            expect="proved",
        ),
        Claim(
            "risk-ratio",
            r"$m^*/a_1 = 1/2 - W_d/A_d + (1 - e^{-L})/(4\sqrt{\pi L})$.",
            f"m_star/rho == 1/2 - W/A + {COST}*(1 - {SHARE})",
            expect="proved",
        ),
        Claim(
            "overshoot-ratio",
            r"$R/a_1$ is $e^{-L}/(2\sqrt{\pi L})$ times $(\sqrt{1+2/L}-1)/(\sqrt{1+2/L}+1)$.",
            f"R/rho == {SHARE}/(sqrt(2*pi)*sqrt(2*L)) * (sqrt(1 + 2/L) - 1)/(sqrt(1 + 2/L) + 1)",
            expect="proved",
        ),
        Claim(
            "overshoot-bound",
            r"$R/a_1 \le e^{-L}/(4\sqrt{\pi L})$ for $d$ and $s$ large enough: exactly when "
            r"$L \ge 1/4$, that is from $d/A_d$ of about {{1 + exp(1/4)}}.",
            Inequality(f"R/rho <= {COST}*{SHARE}", over="L in [1/4, inf)"),
            Inequality(f"R/rho > {COST}*{SHARE}", over="L in (0, 1/4)"),
            expect="proved",
        ),
        Claim(
            "odds-bound",
            "The first line of the lower bound on $A_d[g - (m^*+R)/a_1]$ follows.",
            f"{ODDS} >= {BEFORE}",
            expect="proved",
        ),
        Claim(
            "odds-equality",
            "In the lower bound on $A_d[g - (m^*+R)/a_1]$, the second line equals the first.",
            Counterexample(
                r"The step puts in the bound on $R/a_1$, which is strict for every $L > 1/4$.",
                f"{BEFORE} > {AFTER}",
                over="L in (1/4, inf)",
                let=ALLOWED,
            ),
            expect="refuted",
            survives=r"Corollary 7 stands, since the difference is on the side that it needs.",
            repair=Repair(
                "The first line is at least the second.",
                f"{BEFORE} >= {AFTER}",
                over="L in [1/4, inf)",
                expect="proved",
            ),
        ),
        Claim(
            "odds-slack",
            "The second line exceeds $W_d$ for $d$ large enough: exactly when $L > 2/3$, that is "
            "from $d/A_d$ of about {{1 + exp(2/3)}}.",
            Inequality(f"{AFTER} > W", over="L in (2/3, inf)"),
            Inequality(f"{AFTER} <= W", over="L in (0, 2/3]"),
            expect="proved",
        ),
        Claim(
            "limit",
            r"$G(d, A_d, a_1, m^*)$ tends to 1. The paths take $W_d = \sqrt{A_d}/2$.",
            Limit("G(m=m_star) == 1", let={"W": "sqrt(A)/2", "sigma": 1}, paths=LOG_ODDS_PATHS),
            expect="supported",
        ),
        Claim(
            "high-odds",
            r"In case (3), $B_s[g - (m^{**}+R)/\rho^*]$ is at least "
            r"$B_s[1/(2\sqrt{\pi(L+2)}) + V_s/B_s - R/\rho^*]$.",
            Counterexample(
                r"The right side leaves out the last part of $m^{**}/\rho^*$, and so is too "
                r"large for every $L \ge 1$.",
                f"{ODDS} < A*({GAIN} + W/A - R/rho)",
                over="L in [1, inf)",
                let=ALLOWED,
            ),
            ref="Appendix B.6, case 3",
            expect="refuted",
            survives=r"Corollary 7 stands: with that part restored, the two ends of the display "
            "are related as printed.",
            repair=Repair(
                r"As in case (2), $B_s[g - (m^{**}+R)/\rho^*] \ge V_s$ once $L \ge 2/3$.",
                f"{ODDS} >= {AFTER} >= W",
                over="L in [2/3, inf)",
                expect="proved",
            ),
        ),
        Claim(
            "high-slack",
            r"That right side is at least $V_s$ for $s$ large enough; $L \ge 1/2$ will do.",
            f"A*({GAIN} + W/A - R/rho) >= W",
            over="L in [1/2, inf)",
            ref="Appendix B.6, case 3",
            expect="proved",
        ),
    ],
)
