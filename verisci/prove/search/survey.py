"""When there is no proof, find which parts of the range are proved and which are not."""

from collections import deque
from collections.abc import Iterable, Sequence

from flint import fmpq

from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.rules import Goal, halves, holds_on
from verisci.prove.search.bisection import ORDER, Spans, cut_point, moving
from verisci.prove.search.plans import size
from verisci.symbolic.algebra.forms import lift


def survey(goals: Sequence[Goal], spans: Spans, steps: int) -> tuple[list[Spans], list[Spans]]:
    """The boxes on which all the goals hold, and the rest."""
    names = sorted({x for goal in goals for x in moving(goal)})
    proved: list[Spans] = []
    stuck: list[Spans] = []
    pending = deque([(spans, 0)])
    cost = sum(4 + size(g.form) * max(len(g.form.variables), 2) // 4 for g in goals)
    for _ in range(steps // cost):
        if not pending:
            break
        box, depth = pending.popleft()
        wide = [x for x in names if not box[x].is_point]
        if all(holds_on(goal, box, ORDER) for goal in goals):
            proved.append(box)
        elif wide and depth < 10 * len(names):
            x = wide[depth % len(wide)]
            pending += [(half, depth + 1) for half in halves(box, x, cut_point(box[x]))]
        else:
            stuck.append(box)
    return _merged(proved), _merged([*stuck, *[box for box, _ in pending]])


def _merged(boxes: list[Spans]) -> list[Spans]:
    """Join boxes that meet along a whole face."""
    for x in boxes[0] if boxes else ():
        rows: dict[tuple[Span, ...], list[Spans]] = {}
        for box in sorted(boxes, key=lambda box: box[x].inner):
            row = rows.setdefault(tuple(span for y, span in box.items() if y != x), [])
            span, last = box[x], row[-1][x] if row else None
            if last and last.hi is not None and last.hi + span.integer == span.lo:
                row[-1] = {**box, x: last._replace(hi=span.hi, hi_open=span.hi_open)}
            else:
                row.append(box)
        boxes = [box for row in rows.values() for box in row]
    return boxes


def hull(boxes: Sequence[Spans]) -> Spans:
    def joined(spans: list[Span]) -> Span:
        low = min(spans, key=lambda s: (s.lo is not None, s.lo or fmpq(), s.lo_open))
        high = max(spans, key=lambda s: (s.hi is None, s.hi or fmpq(), not s.hi_open))
        return low._replace(hi=high.hi, hi_open=high.hi_open)

    return {x: joined([box[x] for box in boxes]) for x in boxes[0]}


def span_text(x: str, span: Span) -> str:
    if span.is_point:
        return f"{x} = {lift(span.inner)}"
    lo, hi = ("-inf" if span.lo is None else lift(span.lo)), lift(span.hi or 0)
    ends = f"{'[('[span.lo_open]}{lo}, {'inf' if span.hi is None else hi}{'])'[span.hi_open]}"
    return f"{x} in {'integers ' * span.integer}{ends}"


def box_text(spans: Spans, names: Iterable[str]) -> str:
    return ", ".join(span_text(x, spans[x]) for x in names)
