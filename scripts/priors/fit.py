"""Fit the rows of data/weights/priors.tsv that have a `fitted_from`, on the tuning pages.

Run it through fit-priors. The weights are the likeliest, given the pages and a normal prior
around `fitted_from`: first the priors, in the same nats as the text, and then the calibration,
which changes no answer. A hypothesis's cost is linear in them, so the pages are weighed only once.
They also decide which hypotheses live to the end, so run it again after a large change.
"""

import math
import sys
from pathlib import Path

import ngrams
import numpy as np
from numpy.typing import NDArray
from pages import Page, pages
from weighings import Answer, Hypothesis, ask

Floats = NDArray[np.float64]
# A page's hypotheses, and how much the page counts.
Case = tuple[list[Hypothesis], float]
PAGES = 16000
STEPS = 40
# The prior's spread in nats. It is narrow because made pages are easier to learn than real ones: a
# free fit learns that a declared language is nearly never false, and gives it 18 nats.
SPREAD = 0.5
# Without a true label, no hypothesis explains most of these, and they would inflate the priors.
NOT_PROSE = ("art", "chart")
# How many times worse it is to break prose with a true label than to miss another.
TRUE_LABEL = 10.0
CALIBRATION = ("temperature", "unknown_encoding")
# The odds of a page that no hypothesis explains, such as a chart without a label. Some are wrong by
# hundreds of nats, and without this they alone would set the temperature.
OUTLIER = 1e-2
# A page teaches nothing if the right and the wrong hypotheses are this many nats apart. Nor does a
# hypothesis half as far behind the best of its side.
NEGLIGIBLE = 16.0


def contenders(answer: Answer, values: dict[str, float]) -> list[Hypothesis]:
    """An unknown encoding is the right answer where no known one is."""
    is_unknown = not any(it.is_right for it in answer.hypotheses)
    sides: dict[bool, list[tuple[float, Hypothesis]]] = {True: [], False: []}
    for it in answer.hypotheses:
        cost = it.fixed_nats + sum(values[name] * times for name, times in it.terms)
        is_right = it.is_right or (is_unknown and not it.charset)
        sides[is_right].append((cost, it._replace(is_right=is_right)))
    best = [min((cost for cost, _ in side), default=math.inf) for side in sides.values()]
    if not abs(best[0] - best[1]) < NEGLIGIBLE:
        return []
    both = zip(best, sides.values(), strict=True)
    return [it for least, side in both for cost, it in side if cost < least + NEGLIGIBLE / 2]


class Likelihood:
    """A softmax over each page's hypotheses, of which several may give the right text."""

    def __init__(self, cases: list[Case], held: dict[str, float], free: list[str]) -> None:
        rows: list[list[float]] = []
        rights, starts = [], []
        self.importance = np.array([counts for _, counts in cases])
        for hypotheses, _ in cases:
            starts.append(len(rows))
            for hypothesis in hypotheses:
                row = [hypothesis.fixed_nats] + [0.0] * len(free)
                for name, times in hypothesis.terms:
                    if name in held:
                        row[0] += held[name] * times
                    else:
                        row[1 + free.index(name)] += times
                rows.append(row)
                rights.append(hypothesis.is_right)
        self.features, self.is_right = np.array(rows), np.array(rights)
        self.starts = np.array(starts)
        self.page = np.repeat(np.arange(len(starts)), np.diff([*starts, len(rows)]))

    def shares(self, scores: Floats) -> tuple[Floats, Floats]:
        """Each hypothesis's share of its page, and the logarithm of each page's total."""
        best = np.maximum.reduceat(scores, self.starts)
        odds = np.exp(scores - best[self.page])
        totals = np.add.reduceat(odds, self.starts)
        return odds / totals[self.page], best + np.log(totals)

    def means(self, shares: Floats) -> Floats:
        return np.add.reduceat(self.features * shares[:, None], self.starts)

    def at(self, weights: Floats, centre: Floats) -> tuple[float, Floats, Floats]:
        """The loss, its gradient, and roughly its curvature."""
        scores = -self.features @ weights
        among_all, all_totals = self.shares(scores)
        among_right, right_totals = self.shares(np.where(self.is_right, scores, -np.inf))
        right = np.exp(right_totals - all_totals)
        pull = self.importance * right / (right + OUTLIER)
        means = self.means(among_all)
        centred = self.features - means[self.page]
        spread = centred.T @ (centred * (among_all * self.importance[self.page])[:, None])
        moved = (weights - centre) / SPREAD
        return (
            float(moved @ moved / 2 - self.importance @ np.log(right + OUTLIER)),
            pull @ (self.means(among_right) - means) + moved / SPREAD,
            spread + np.eye(len(weights)) / SPREAD**2,
        )


def minimise(likelihood: Likelihood, centre: Floats, first: int) -> Floats:
    """Moves the weights from `first` on, by Newton's method, in steps that grow while it helps."""
    weights = centre
    loss, gradient, curvature = likelihood.at(weights, centre)
    print(f"loss before: {loss:.1f} nats", file=sys.stderr)
    stride = 1.0
    for _ in range(STEPS):
        tried = weights.copy()
        tried[first:] -= stride * np.linalg.solve(curvature[first:, first:], gradient[first:])
        if (found := likelihood.at(tried, centre))[0] < loss:
            weights, (loss, gradient, curvature), stride = tried, found, stride * 1.5
        else:
            stride /= 3
    print(f"loss after: {loss:.1f} nats", file=sys.stderr)
    return weights


def importance(page: Page) -> float:
    if page.label == "true label":
        return 1.0 if page.kind in NOT_PROSE else TRUE_LABEL
    return 0.0 if page.kind in NOT_PROSE else 1.0


def fit(tuning: list[Page], answers: list[Answer]) -> None:
    rows = ngrams.rows("weights/priors.tsv")
    values = {name: float(value) for name, value, *_ in rows}
    centres = {row[0]: float(row[4]) for row in rows if row[2] == "fitted"}
    weighed = zip(tuning, (contenders(answer, values) for answer in answers), strict=True)
    close = [(page, it) for page, it in weighed if it]
    cases = [(it, importance(page)) for page, it in close if importance(page)]

    free = [name for name in centres if name not in CALIBRATION]
    held = {name: value for name, value in values.items() if name not in free}
    start = np.array([1.0, *(centres[name] for name in free)])
    values |= zip(free, minimise(Likelihood(cases, held, free), start, 1)[1:], strict=True)

    # Every cost is divided by the temperature, so the weight of what is held is its inverse.
    held = {name: value for name, value in values.items() if name not in CALIBRATION}
    alike = Likelihood([(it, 1.0) for _, it in close], held, ["unknown_encoding"])
    start = np.array([1.0, centres["unknown_encoding"]]) / centres["temperature"]
    scale, unknown = minimise(alike, start, 0)
    values |= {"temperature": 1 / scale, "unknown_encoding": unknown / scale}

    lines = ["\t".join([name, f"{values[name]:.2f}", *rest]) + "\n" for name, _, *rest in rows]
    header = "name\tvalue\torigin\treason\tfitted_from\n"
    (ngrams.DATA / "weights/priors.tsv").write_text("".join([header, *lines]))


if __name__ == "__main__":
    tuning_pages = list(pages(Path(sys.argv[1]), "tuning", PAGES))
    fit(tuning_pages, ask(tuning_pages))
