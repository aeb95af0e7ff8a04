"""The prover: Lemma 16, false near-misses, a list of published inequalities, and Alkahest.

VERISCI_INEQUALITIES names the list: lines for `verisci check --file`, each with its `truth`.
Alkahest is needed only here: pip install alkahest.
"""

import json
import statistics
import time
from importlib.util import find_spec
from pathlib import Path

import verisci
from benchmarks.harness import Comparison, Finding, input_file
from verisci.errors import UndecidedError
from verisci.numeric.evaluate import rounded
from verisci.parallel import call_with_limit
from verisci.prove.kernel import Statement
from verisci.symbolic.tree import fold

SECONDS = 10
NEAR_MISSES = Path(__file__).parent / "data" / "near_misses.jsonl"
_TAIL = "sqrt(2/pi)*exp(-y^2/2)/(y + sqrt(y^2 + {}))"
_QUANTILE = "sqrt(max(2*log(t) - log(log(t)) - {}, 0)) <= Phi_inv(1 - 1/t)"
_Y, _T = "y in (0, inf)", "t in (2, inf)"
LEMMA_16 = [
    (f"{_TAIL.format(4)} < 1 - Phi(y)", _Y),
    (f"1 - Phi(y) <= {_TAIL.format('8/pi')}", _Y),
    (_QUANTILE.format("(2*log(4) + log(pi))"), _T),
    ("Phi_inv(1 - 1/t) <= sqrt(2*log(t) - log(log(t)))", _T),
]
LEMMA_16_SHARPENED = [
    (f"{_TAIL.format(3.999)} < 1 - Phi(y)", _Y),
    (f"1 - Phi(y) <= {_TAIL.format(2.5465)}", _Y),
    (_QUANTILE.format(2.53), _T),
]
_PREDICATES = {">": "positive", ">=": "nonnegative", "<": "negative", "<=": "nonpositive"}
_AGREEING = {True: ("proved",), False: ("refuted", "undefined")}


def comparisons():
    for name, claims, verdict in (
        ("Lemma 16's bounds", LEMMA_16, "proved"),
        ("Lemma 16 with a constant sharpened", LEMMA_16_SHARPENED, "refuted"),
    ):
        results = [verisci.check(*claim) for claim in claims]
        count, slowest = sum(r.verdict == verdict for r in results), max(r.seconds for r in results)
        figure = f"{count} of {len(claims)} {verdict}, the slowest in {slowest:.2f} s"
        yield Finding(name, figure, "all, each under 1 s", count == len(claims) and slowest < 1)
    yield _refutations("False near-misses (benchmarks/data)", _checked(NEAR_MISSES))
    if path := input_file("VERISCI_INEQUALITIES"):
        rows = _checked(path)
        yield from _published(rows)
        if find_spec("alkahest"):
            yield from _against_alkahest(rows)


def _checked(path):
    rows = [json.loads(line) for line in path.read_text().splitlines() if line.strip()]
    results = verisci.check_file(path, SECONDS, workers=1)
    return [row | result for row, result in zip(rows, results, strict=True)]


def _is_right(row):
    return row["verdict"] in _AGREEING[row["truth"]]


def _refutations(name, rows):
    false = [row for row in rows if not row["truth"]]
    count = sum(map(_is_right, false))
    return Finding(name, f"{count} of {len(false)} given a witness", "all", count == len(false))


def _published(rows):
    decided = sum(row["verdict"] != "undecided" for row in rows)
    wrong, share = decided - sum(map(_is_right, rows)), decided / len(rows)
    median = statistics.median(row["seconds"] for row in rows)
    name = f"Published inequalities, {SECONDS} s each"
    yield Finding(f"{name}: wrong verdicts", str(wrong), "0", not wrong)
    yield Finding(
        f"{name}: decided", f"{decided} of {len(rows)} ({share:.0%})", "85%", share >= 0.85
    )
    yield _refutations(f"{name}: false rows", rows)
    yield Finding(f"{name}: median time", f"{median:.3f} s", "under 0.2 s", median < 0.2)


def _against_alkahest(rows):
    raced = []
    for row in rows:
        statement = Statement.parse(row["claim"], row["for"], row["given"])
        if all(r.lower is not None and r.upper is not None for r in statement.ranges):
            try:
                answer, seconds = call_with_limit(SECONDS, _ask_alkahest, statement)
            except UndecidedError:
                answer, seconds = "undecided", SECONDS
            raced.append((row, answer == str(row["truth"]).lower(), seconds))
    theirs = [(row, seconds) for row, decided, seconds in raced if decided]
    shared, ours = sum(_is_right(row) for row, _ in theirs), sum(_is_right(r[0]) for r in raced)
    yield Finding(
        f"The {len(raced)} bounded inequalities",
        f"verisci decides {ours}; Alkahest {len(theirs)}, of which verisci decides {shared}",
        "all of Alkahest's",
        shared == len(theirs),
    )
    for task, timed in (
        (f"All {len(raced)} bounded inequalities, decided or not", [r[::2] for r in raced]),
        (f"The {len(theirs)} that Alkahest decides", theirs),
    ):
        totals = sum(row["seconds"] for row, _ in timed), sum(seconds for _, seconds in timed)
        yield Comparison(task, "Alkahest verified_sign", *totals, target=2)


def _ask_alkahest(statement):
    """Its default settings, on the closed box with the nearest doubles for ends.

    It takes no side conditions. Any answer that matches the row's truth counts as a decision, and
    neither its import nor the translation is timed.
    """
    import alkahest

    pool = alkahest.ExprPool()
    try:
        left, right = statement.claim.args
        gap = fold(left - right, lambda part, args: _translate(alkahest, pool, part, args))
        box = [
            (pool.symbol(r.name), *(float(rounded(end).text) for end in (r.lower, r.upper)))
            for r in statement.ranges
        ]
    except (KeyError, ValueError):  # It has no such function, or an end is not constant.
        return "undecided", 0.0
    start = time.perf_counter()
    try:
        answer = alkahest.verified_sign(gap, box, _PREDICATES[statement.claim.value])
    except alkahest.ValidatedError:
        answer = "undecided"
    return answer, time.perf_counter() - start


def _translate(alkahest, pool, part, args):
    if part.op == "num":
        top, bottom = part.value.as_integer_ratio()
        return pool.integer(top) if bottom == 1 else pool.rational(top, bottom)
    if part.op == "var":
        return pool.symbol(part.value)
    one, two = pool.integer(1), pool.integer(2)
    pi = pool.integer(4) * alkahest.atan(one)
    spelt_out = {
        "pi": lambda: pi,
        "e": lambda: alkahest.exp(one),
        "neg": lambda x: -x,
        "add": lambda x, y: x + y,
        "sub": lambda x, y: x - y,
        "mul": lambda x, y: x * y,
        "div": lambda x, y: x / y,
        "pow": lambda x, y: x**y,
        "log1p": lambda x: alkahest.log(one + x),
        "expm1": lambda x: alkahest.exp(x) - one,
        "loggamma": lambda x: alkahest.log(alkahest.gamma(x)),
        "Phi": lambda x: alkahest.erfc(-x / alkahest.sqrt(two)) / two,
        "phi": lambda x: alkahest.exp(-x * x / two) / alkahest.sqrt(two * pi),
    }
    return (spelt_out.get(part.op) or vars(alkahest)[part.op])(*args)
