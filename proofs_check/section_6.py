from proofs_check.setting import EXAMPLE
from verisci.audit import Claim, Inequality, Limit, Plot, Repair, Result, Search, Threshold

COVERAGE = {
    "hat": "worst_coverage(threshold=t_hat, margin=u_hat)",
    "bar": "worst_coverage(threshold=t_bar, margin=u_bar)",
    "adaptive": "adaptive_coverage",
}
DISTANCE = {
    "hat": "distance(threshold=t_hat, margin=u_hat)",
    "bar": "distance(threshold=t_bar, margin=u_bar)",
    "adaptive": "adaptive_distance",
}
BONFERRONI = "distance(threshold=u_bonferroni, margin=u_bonferroni)"
ADAPTIVE_LONGEST = "adaptive_distance > max({hat}, {bar})".format(**DISTANCE)
PLUGIN_MISSES = "1 - selection_chance(threshold=t_plugin)^s"
PLUGIN_ADMITS = "1 - (1 - fpr(threshold=t_plugin))^(d - s)"


def each(claim: str, quantities: dict[str, str]) -> list[Inequality]:
    claims = map(claim.format, quantities.values())
    return [Inequality(one, effort="quick", cases=24) for one in claims]


simulations = Result(
    "Section 6",
    "Coverage and length (Figure 1)",
    statement="The paper reports 500 simulations at $d = 1000$, $s = 100$, $\\alpha = 0.05$, "
    r"$\alpha' = 0.025$ and $\delta = 0.7$; these are exact values. We had the text but not the "
    "figures. Where a sentence says “close” or “comparable”, the tolerance shown is our reading.",
    over="snr in (0, 12]",
    let=EXAMPLE | {"theta": "snr", "k": "s"},
    claims=[
        Claim(
            "weak-signals",
            "When the SNR is small, all three sparse sets have low coverage, as Theorem 1 says.",
            *each("{} <= 1 - support_bound", COVERAGE),
            "support_bound >= 0.4",
            over="snr in [1, 3]",
            expect="supported",
        ),
        Claim(
            "nominal-level",
            "Once the SNR exceeds 4, all three sets have coverage very close to the desired level.",
            *each("{} >= 0.93", COVERAGE),
            checks=[
                Threshold("adaptive_coverage >= 1 - alpha", "snr in [4, 12]"),
                Plot("Exact values.", COVERAGE, "snr in [2, 10]", y_label="coverage", level="0.95"),
            ],
            over="snr in (4, 12]",
            at={"snr": 5},
            survives=r"It is true of $\widehat{M}$ and $\bar{M}$, and no theorem is affected: "
            "Section 4 itself warns that the adaptive set needs condition (B).",
            repair=Repair(
                "The adaptive set joins the other two at an SNR of about 7.6.",
                Search("adaptive_coverage >= 1 - alpha", over="snr in [7.6, 12]", cases=24),
                expect="supported",
            ),
            headline="Section 6 has all three sets near their level from SNR 4. The adaptive set "
            "covers {{adaptive_coverage(snr=5) | 2}}, {{adaptive_coverage(snr=6) | 2}} and "
            "{{adaptive_coverage(snr=7) | 3}} at SNR 5, 6 and 7.",
            practice="The adaptive set needs strong signals: at the paper's sizes it reaches its "
            "level only from an SNR of {{threshold}}.",
            expect="refuted",
        ),
        Claim(
            "recovery",
            r"At a large enough SNR, the threshold $\sqrt{2\log d}$ recovers the support exactly.",
            Limit(
                f"{PLUGIN_ADMITS} == 0",
                paths=[{"s": "n", "d": "10*n"}, {"s": "n", "d": "n^2"}],
                at={"s": 100, "d": 1000},
            ),
            note="This is a limit in $d$, and a very slow one. Whatever the SNR, the chance of a "
            f"false positive at the paper's sizes is {{{{{PLUGIN_ADMITS} | 3}}}}.",
            expect="supported",
        ),
        Claim(
            "plugin-level",
            "The plug-in set covers only about 0.9, even at a large SNR.",
            Search("0.85 <= plugin_coverage <= 0.92", cases=16),
            over="snr in [8, 12]",
            expect="supported",
        ),
        Claim(
            "plugin-cause",
            "That is because it may still miss one or two signals. (We ask only that misses "
            "explain a tenth of the shortfall.)",
            f"{PLUGIN_MISSES} >= (1 - alpha - plugin_coverage)/10",
            over="snr in [8, 12]",
            at={"snr": 9},
            survives="The observation stands, and the cause is false positives. At SNR 9 the set "
            "covers {{plugin_coverage}}; it misses a signal with probability "
            f"{{{{{PLUGIN_MISSES} | 1}}}}, and selects a null with probability "
            f"{{{{{PLUGIN_ADMITS} | 3}}}}.",
            repair=Repair(
                "False positives, whose lower bounds are above 0, explain nearly all of it.",
                Search(f"{PLUGIN_ADMITS} >= 0.95*(1 - alpha - plugin_coverage)", cases=16),
                expect="supported",
            ),
            headline="Section 6 blames the plug-in set's low coverage on missed signals. False "
            "positives are the cause.",
            expect="refuted",
        ),
        Claim(
            "comparable",
            "Between SNR 4 and 7, the sets' average distance is comparable with Bonferroni's.",
            *each(f"abs({{}}/{BONFERRONI} - 1) <= 0.06", DISTANCE),
            over="snr in [4, 7]",
            note="The text links this to case (1) of Corollary 8, which at these sizes ends "
            "below an SNR of {{kappa_middle(A=1) | 3}}.",
            expect="supported",
        ),
        Claim(
            "beats-bonferroni",
            "Once the SNR exceeds 7, the sparse sets have a smaller distance than Bonferroni's.",
            *each(f"{{}} < {BONFERRONI}", DISTANCE),
            checks=[
                *(
                    Threshold(f"{distance} < {BONFERRONI}", "snr in [4, 12]", name=name)
                    for name, distance in DISTANCE.items()
                ),
                Plot(
                    "Exact values.",
                    DISTANCE | {"Bonferroni": BONFERRONI},
                    "snr in [5, 10]",
                    y_label="mean distance",
                    points=50,
                ),
            ],
            over="snr in (7, 12]",
            at={"snr": "7.5"},
            survives=r"It is true a little later: from {{hat}} for $\widehat{M}$ and {{bar}} for "
            r"$\bar{M}$. On a grid of whole SNRs the sentence is right.",
            repair=Repair(
                "From an SNR of 7.7 they do.", over="snr in [7.7, 12]", expect="supported"
            ),
            practice=r"$\widehat{M}$ is shorter than Bonferroni only from an SNR of {{hat}}, and "
            "by {{100 - 100*u_hat(snr=10)/u_bonferroni | 2}}% at SNR 10.",
            expect="refuted",
        ),
        Claim(
            "adaptive-longest",
            "At high SNR the adaptive set has the largest average distance of the three.",
            Search(ADAPTIVE_LONGEST, over="snr in [8, 12]", cases=24),
            checks=Threshold(ADAPTIVE_LONGEST, "snr in [4, 12]"),
            note="That is so from an SNR of {{threshold}}, where the other two shorten.",
            expect="supported",
        ),
        Claim(
            "null-bounds",
            "Off the support, the lower bound is nearly always 0.",
            Search("null_coverage(threshold=t_hat, margin=u_hat) >= 0.9999", cases=24),
            expect="supported",
        ),
    ],
)
