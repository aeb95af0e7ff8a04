"""What a user would write in place of `verisci table`: PEER DIGITS ROWS.csv OUT.csv.

Both peers tabulate κ*, κ̂ and û, as printed but for the obvious care over small tails.
"""

import csv
import math
import sys


def flint_row(digits):
    from flint import arb, ctx

    ctx.prec = math.ceil(digits * math.log2(10)) + 64
    root = arb(2).sqrt()

    def upper_quantile(p):
        return root * (2 * p).erfcinv()

    def row(d, s, snr, alpha, delta):
        d, s, snr, alpha, delta = int(d), int(s), arb(snr), arb(alpha), arb(delta)
        level = alpha / 2
        signal, null = upper_quantile(level / s), upper_quantile(level / d)
        star, hat = upper_quantile(1 - delta) + signal, null + signal
        if snr < star:
            margin = None
        elif snr < hat:
            margin = null
        else:
            margin = upper_quantile((level - (d - s) * ((snr - signal) / root).erfc() / 2) / s)
        return ["" if x is None else x.str(digits, radius=False) for x in (star, hat, margin)]

    return row


def lambdify_row(digits):
    import mpmath
    import sympy

    mpmath.mp.dps = digits + 20
    d, s, snr, alpha, delta = names = sympy.symbols("d s snr alpha delta")

    def quantile(p):
        return sympy.sqrt(2) * sympy.erfinv(2 * p - 1)

    level = alpha / 2
    star = quantile(delta) - quantile(level / s)
    hat = -quantile(level / d) - quantile(level / s)
    tail = sympy.erfc((snr + quantile(level / s)) / sympy.sqrt(2)) / 2
    high = sympy.lambdify(names, quantile(1 - (level - (d - s) * tail) / s), "mpmath", cse=True)
    common = sympy.lambdify(names, [star, hat, quantile(1 - level / d)], "mpmath", cse=True)

    def row(*texts):
        values = [mpmath.mpf(text) for text in texts]
        star, hat, low = common(*values)
        margin = None if values[2] < star else low if values[2] < hat else high(*values)
        return ["" if x is None else mpmath.nstr(x, digits) for x in (star, hat, margin)]

    return row


def main(peer, digits, source, target):
    row = {"flint": flint_row, "lambdify": lambdify_row}[peer](int(digits))
    with open(source, newline="") as given, open(target, "w", newline="") as out:
        rows, writer = csv.reader(given), csv.writer(out)
        writer.writerow([*next(rows), "kappa_star", "kappa_hat", "u_hat"])
        writer.writerows([*values, *row(*values)] for values in rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
