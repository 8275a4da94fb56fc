"""Put measures and curves into plain words that claim no more than the theorems do."""

from typing import Any

import numpy as np

from invpac.experiments import Curve
from invpac.measures import Result
from invpac.task import Task

Measures = dict[str, Result[Any, Any]]


def span(result: Result[Any, Any]) -> str:
    """A measure's value, or its bounds."""
    return f"{result.lower}" + f" to {result.upper}" * (result.lower < result.upper)


def plain_words(task: Task | None, measures: Measures, curves: dict[str, Curve]) -> list[str]:
    """One short paragraph for each finding."""
    setting = task.setting if task else None
    words = [_setting(task)]
    if setting in (None, "invariant"):
        words.append(_invariant(measures))
    if setting in (None, "relaxed"):
        words.append(_relaxed(measures))
    if setting in (None, "agnostic"):
        words.append(
            f"When no hypothesis is right, the error above the best one shrinks like the square "
            f"root of VC_ao / m, up to logarithms, under ERM-INV (Theorem 8). Here VC_ao is "
            f"{span(measures['vc_ao'])}. No theorem of the paper protects DA in that setting."
        )
    if curves:
        words.append(_comparison(curves["ERM"], curves["DA"]))
    for reason in sorted({r.stopped for r in measures.values() if r.lower < r.upper}):
        names = [n for n, r in measures.items() if r.lower < r.upper and r.stopped == reason]
        words.append(f"Only bounds are known for {', '.join(names)}: {reason}.")
    return [
        *words,
        "The theorems bound the worst case over distributions, for this finite class on these "
        "points. They say nothing of points or hypotheses that the table does not hold.",
    ]


def _setting(task: Task | None) -> str:
    if task is None:
        return "There are no labels, so the setting is unknown and there are no learning curves."
    return {
        "invariant": "Some hypothesis is right on the natural points and on all their transforms, "
        "so this task is in the invariantly realizable setting.",
        "relaxed": "Some hypothesis is right on the natural points, but none is right on all their "
        "transforms too, so this task is in the relaxed realizable setting.",
        "agnostic": "No hypothesis is right on all the natural points, so this task is in the "
        f"agnostic setting. The best one has error {task.best_error:.3g}.",
    }[task.setting]


def _invariant(measures: Measures) -> str:
    vc, vc_o, vc_ao = (measures[name] for name in ("vc", "vc_o", "vc_ao"))
    gain = (
        "so augmentation improves the guarantee"
        if vc_ao.upper < vc.lower
        else "so these figures promise no gain from augmentation"
    )
    return (
        f"When an invariant hypothesis is right, DA's guarantee scales with VC_ao, here "
        f"{span(vc_ao)} (Theorem 1). Plain ERM's scales with VC, here {span(vc)}, {gain}. "
        f"Theorem 4's learner has expected error at most {vc_o.upper}/(m + 1) after m points."
    )


def _relaxed(measures: Measures) -> str:
    vc, vc_ao, mu = (measures[name] for name in ("vc", "vc_ao", "mu"))
    warning = (
        "That is more than VC, a warning that augmentation can hurt"
        if mu.lower > vc.upper
        else "That is not known to be more than VC, but DA itself can do worse than this best case"
    )
    return (
        f"When the right hypothesis is not invariant, DA has no guarantee. The best learner that "
        f"sees only augmented data is governed by mu, here {span(mu)} (Theorem 5). {warning}. "
        f"Theorem 7's learner keeps the originals apart, and has expected error at most "
        f"{vc_ao.upper}/(m + 1) after m points."
    )


def _comparison(erm: Curve, da: Curve) -> str:
    """Both learners met the same samples, so their differences are compared trial by trial."""
    gaps = da.errors - erm.errors
    noise = 3 * gaps.std(axis=1) / np.sqrt(max(gaps.shape[1] - 1, 1)) + 1e-9
    findings = [
        f"{side} than ERM's at m = {', '.join(map(str, erm.sizes[clear]))}"
        for side, clear in (("lower", gaps.mean(1) < -noise), ("higher", gaps.mean(1) > noise))
        if clear.any()
    ]
    if gaps.shape[1] < 30:
        return f"Only {gaps.shape[1]} trials were run, too few to compare DA with ERM."
    if not findings:
        return "In simulation on your distribution, DA and ERM differ by less than the noise."
    return (
        f"In simulation on your distribution, DA's mean error is {', and '.join(findings)}, "
        "by more than three standard errors."
    )
