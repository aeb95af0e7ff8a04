"""One condition for all the formulas that a tree uses."""

from verisci.symbolic.tree import Expr, all_of, conjuncts, fold, node


def validity(tree: Expr) -> Expr:
    """True where each formula is used inside its domain. Other faults raise float64's flags."""
    return all_of(_drop_repeats(conjuncts(fold(tree, _guards)), frozenset()))


def _guards(part: Expr, inner: list[Expr]) -> Expr:
    if part.op == "call":
        return all_of([part.args[1], *inner])
    if part.op != "piecewise":
        return all_of(inner)
    branches = [part.args[i] if i % 2 else guard for i, guard in enumerate(inner)]
    return all_of([inner[1], node("piecewise", *branches)])


def _drop_repeats(guards: tuple[Expr, ...], checked: frozenset[Expr]) -> list[Expr]:
    """A branch need not check again what is checked everywhere."""

    def pruned(guard: Expr) -> Expr:
        if guard.op != "piecewise":
            return guard
        return guard.with_args(
            arg if i % 2 else all_of(_drop_repeats(conjuncts(arg), checked.union(guards)))
            for i, arg in enumerate(guard.args)
        )

    return [pruned(guard) for guard in guards if guard not in checked]
