"""Use the side conditions: drop them, combine them with the goal, or contradict them."""

from collections.abc import Iterator

from verisci.prove.kernel.calculus import conditions
from verisci.prove.kernel.region import Fact, Region
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.meeting import given_facts
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.reshaping import added, branches_of, on_side
from verisci.prove.search.samples import counterexample, samples, seen_side
from verisci.prove.search.solving import collect
from verisci.prove.search.splitting import is_plausible_part
from verisci.symbolic.algebra.forms import ANY_SIGN, NULL, PI, POSITIVE

_MOST_COMBINATIONS = 3


def without_facts(plan: Plan) -> Plan:
    if plan.last is not None and (facts := plan.last.goal.region.facts):
        plan.then("forget", list(range(len(facts))))
    return plan


def by_forgetting(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Drop each condition without which the goal still seems to have a value and to hold."""
    region, needs = goal.region, [(goal.form, goal.signs), *conditions(goal.form)]
    given = [fact for fact in region.facts if not fact.is_lemma]
    if not region.facts or not goal.form.variables:
        return

    lemmas = [fact for fact in region.facts if fact.is_lemma]

    def is_enough(facts: list[Fact]) -> bool:
        wider = Region(region.spans, facts + lemmas)
        if any(counterexample(Goal(wider, *need)) is not None for need in needs):
            return False
        # Where a condition has no value, the samples cannot see what it would allow.
        hidden = [need for fact in facts for need in conditions(fact.form)]
        return all(wider.sign(c) <= signs for c, signs in hidden if region.sign(c) <= signs)

    # No sample falls in the sliver between an end such as π/2 and the rational beyond it.
    waves = [a.variables for a in goal.form.all_atoms if a.op in ("sin", "cos")]
    ends = [
        f
        for f in given
        if PI.atoms[0] in f.form.atoms and any(f.form.variables <= w for w in waves)
    ]
    kept = ends if is_enough(ends) else given
    for fact in sorted([f for f in kept if f not in ends], key=lambda f: -size(f.form)):
        if len(kept) > 1 and is_enough(fewer := [f for f in kept if f is not fact]):
            kept = fewer
    names = goal.form.variables.union(*[fact.form.variables for fact in kept])
    kept = kept + [fact for fact in lemmas if fact.form.variables <= names]
    if any(fact not in kept for fact in given):
        dropped = [index for index, fact in enumerate(region.facts) if fact not in kept]
        yield Plan(goal, budget).apply("forget", dropped)


def by_combining(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Subtract the multiple of a fact that cancels an atom from the goal."""
    region, found = goal.region, []
    facts = [fact for fact in region.facts if len(fact.signs - NULL) < 2]
    for fact in sorted(facts, key=lambda f: f.is_lemma) if goal.signs - NULL <= POSITIVE else ():
        for a in [a for a in reversed(fact.form.atoms) if a.variables and a in goal.form.atoms]:
            ours, theirs = collect(goal.form, a), collect(fact.form, a)
            e = max(theirs)
            if e not in ours or set(theirs) - {0, e} or len(theirs[e].terms) > 2:
                continue
            multiple = region.algebra.divide(ours[e], theirs[e])
            part = multiple * fact.form
            if part not in found and (fact.signs == NULL or is_plausible_part(goal, part)):
                found.append(part)
                if fact.signs == NULL:
                    yield Plan(goal, budget).apply("add", part, NULL, goal.signs)
                elif goal.signs != NULL:
                    yield from added(goal, part, budget)
            if len(found) == _MOST_COMBINATIONS:
                return


def by_branches(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Remove a corner or a jump from a condition."""
    for fact in given_facts(goal):
        if plans := list(branches_of(goal, fact.form, budget)):
            yield from plans
            return


def by_contradiction(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Where no point is seen to meet the conditions, show that one of them fails."""
    facts = [fact for fact in goal.region.facts if not fact.is_lemma]
    for fact in () if samples(goal.region, goal.form) else reversed(facts):
        others = Region(goal.region.spans, [f for f in facts if f is not fact])
        side = seen_side(others, fact.form)
        opposite = on_side(side, strict=0 in fact.signs)
        if side and opposite <= ANY_SIGN - fact.signs:
            yield Plan(goal, budget).apply("refute", goal.region.facts.index(fact), opposite)
