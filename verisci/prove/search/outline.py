"""A certificate's proof in words."""

from typing import Any

from verisci.errors import excerpt
from verisci.prove.kernel import replay
from verisci.prove.kernel.certificate import Replayed
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.survey import box_text, span_text
from verisci.prove.search.writing import RELATION_NAMES
from verisci.symbolic.algebra.forms import NULL, POSITIVE, Form, Signs
from verisci.symbolic.tree import conjuncts

_WIDTH = 160
_FUNCTIONS = {
    "log": "Take logarithms of both sides",
    "exp": "Exponentiate both sides",
    "tail": "Apply Phi to both sides",
    "quantile": "Apply Phi_inv to both sides",
}
_PLAIN = {
    "refute": "No point meets these conditions",
    "factor": "Clear denominators, and drop the factors of known sign",
    "forget": "Set aside the conditions that are not needed",
    "strip": "The function is strictly monotone, so compare its arguments",
    "recurrence": "Use gamma(u + 1) = u*gamma(u)",
    "angles": "Expand the sines and cosines",
    "mills": "Write the normal tail as the density times the Mills ratio",
}


def outline(certificate: dict[str, Any]) -> list[str]:
    """Each goal, and under it the step that proves it. Raises Rejected as `replay` does."""
    steps: list[Replayed] = []
    statement = replay(certificate, watch=steps.append)
    lines, indents = [], [0]
    for step in steps:
        if step.depth == 0:
            is_claim = step.condition in conjuncts(statement.claim)
            lead = "To prove" if is_claim else "For the claim to have a value, prove"
            lines.append(f"{lead} {excerpt(str(step.condition), _WIDTH)}")
        del indents[step.depth + 1 :]
        margin = "  " * (indents[-1] + 1)
        ending = "." if step.subgoals or step.rule == "bisect" else "; the sign is then evident."
        lines += [f"{margin}Goal: {_goal_text(step.goal)}", f"{margin}  {_step_text(step)}{ending}"]
        indents.append(indents[-1] + 2 * (len(step.subgoals) > 1))
    return lines or ["Exact algebra and the ranges of the terms show that the claim holds."]


def _relation(form: Form, signs: Signs) -> str:
    """With the negative terms on the right."""
    right = Form([(monomial, -c) for monomial, c in form.terms if c < 0])
    return f"{_short(form + right)} {RELATION_NAMES[signs]} {_short(right)}"


def _short(form: Form) -> str:
    return excerpt(str(form), _WIDTH // 2)


def _goal_text(goal: Goal) -> str:
    facts = [fact for fact in goal.region.facts if not fact.is_lemma]
    names = sorted(goal.form.variables.union(*[fact.form.variables for fact in facts]))
    text = _relation(goal.form, goal.signs)
    text += f" for {box_text(goal.region.spans, names)}" if names else ""
    return text + "".join(f", given {_relation(fact.form, fact.signs)}" for fact in facts)


def _step_text(step: Replayed) -> str:
    match step.rule, step.arguments:
        case "cases", [form, signs]:
            return f"Split into the case {_relation(form, signs)} and the rest"
        case "lemma", [form, signs]:
            return f"First show that {_relation(form, signs)}"
        case "scale", [by]:
            return f"Multiply by {_short(by)}, which is positive"
        case "add", [part, *_]:
            return f"Take {_short(part)} and the rest of the gap separately"
        case "compare", [_, function, q]:
            return _FUNCTIONS.get(function, f"Raise both sides to the power {q}")
        case "substitute", [_, t, meaning, _, span]:
            return f"Let {t} = {_short(meaning)}, so that {span_text(t, span)}"
        case "expand", [x, order]:
            return f"Expand for large {x} to {order} terms, with bounded remainders"
        case "monotone", [x, side, _, inward]:
            span = step.goal.region.spans[x]
            end = span.lo if side < 0 else span.hi
            place = ("-inf" if side < 0 else "inf") if end is None else end
            trend = "is constant" if inward == NULL else "rises" if side < 0 else "falls"
            strictly = " strictly" * (inward == POSITIVE)
            return f"The gap {trend}{strictly} in {x}, so its limit at {x} = {place} decides"
        case "induction", [x, _]:
            return f"By induction on {x}: check its least value, and each step up"
        case "concave", [x]:
            return f"The gap is concave in {x}, so its limits at the two ends decide"
        case "minimum", [x]:
            return f"Check both ends of {x}, and every local minimum between them"
        case "bisect", [order, _, cuts]:
            boxes = f"{cuts.count(None)} boxes" if len(cuts) > 1 else "the whole box"
            return f"Bound the gap on {boxes}, by intervals and Taylor forms of order up to {order}"
    return _PLAIN[step.rule]
