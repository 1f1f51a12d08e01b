"""Fit the rows of data/weights.tsv whose origin is `fitted`, on the tuning pages.

Run it through scripts/fit-priors. The weights are those under which the right text is likeliest.
A hypothesis's cost is linear in them, so the pages are weighed only once. They also decide which
hypotheses live to the end, so run it again after a large change.
"""

import sys
from pathlib import Path

import ngrams
import numpy as np
from numpy.typing import NDArray
from pages import pages
from weighings import Answer, ask

Floats = NDArray[np.float64]
PAGES = 16000
STEPS = 40
# Keeps a weight finite when no page speaks against it: a normal prior with this many nats' spread.
SPREAD = 20.0


class Likelihood:
    """A softmax over each page's hypotheses, of which several may give the right text."""

    def __init__(self, answers: list[Answer], held: dict[str, float], free: list[str]) -> None:
        rows, rights, starts = [], [], []
        for hypotheses in (answer.hypotheses for answer in answers if answer.hypotheses):
            starts.append(len(rows))
            is_unknown = not any(it.is_right for it in hypotheses)
            for hypothesis in hypotheses:
                row = [hypothesis.fixed_nats] + [0.0] * len(free)
                for name, times in hypothesis.terms:
                    if name in held:
                        row[0] += held[name] * times
                    else:
                        row[1 + free.index(name)] += times
                rows.append(row)
                rights.append(hypothesis.is_right or (is_unknown and not hypothesis.charset))
        self.features, self.is_right = np.array(rows), np.array(rights)
        self.starts = np.array(starts)
        self.page = np.repeat(np.arange(len(starts)), np.diff([*starts, len(rows)]))

    def shares(self, scores: Floats) -> tuple[Floats, float]:
        """Each hypothesis's share of its page, and the sum of the pages' log totals."""
        best = np.maximum.reduceat(scores, self.starts)
        odds = np.exp(scores - best[self.page])
        totals = np.add.reduceat(odds, self.starts)
        return odds / totals[self.page], float((best + np.log(totals)).sum())

    def moments(self, shares: Floats) -> tuple[Floats, Floats]:
        """The features' means and covariances, summed over the pages."""
        means = np.add.reduceat(self.features * shares[:, None], self.starts)
        centred = self.features - means[self.page]
        return means.sum(axis=0), centred.T @ (centred * shares[:, None])

    def at(self, weights: Floats) -> tuple[float, Floats, Floats]:
        """The loss, its gradient, and a bound on its curvature."""
        scores = -self.features @ weights
        among_all, all_total = self.shares(scores)
        among_right, right_total = self.shares(np.where(self.is_right, scores, -np.inf))
        mean, covariance = self.moments(among_all)
        return (
            all_total - right_total + float(weights @ weights) / (2 * SPREAD**2),
            self.moments(among_right)[0] - mean + weights / SPREAD**2,
            covariance + np.eye(len(weights)) / SPREAD**2,
        )


def minimise(likelihood: Likelihood, weights: Floats) -> Floats:
    """Newton's method. The curvature is overstated, so a step grows for as long as that helps."""
    loss, gradient, curvature = likelihood.at(weights)
    print(f"loss before: {loss:.1f} nats", file=sys.stderr)
    stride = 1.0
    for _ in range(STEPS):
        tried = weights - stride * np.linalg.solve(curvature, gradient)
        if (found := likelihood.at(tried))[0] < loss:
            weights, (loss, gradient, curvature), stride = tried, found, stride * 1.5
        else:
            stride /= 3
    print(f"loss after: {loss:.1f} nats", file=sys.stderr)
    return weights


def fit(answers: list[Answer]) -> None:
    rows = ngrams.rows("weights.tsv")
    values = {name: float(value) for name, value, _, _ in rows}
    held = {name: values[name] for name, _, origin, _ in rows if origin != "fitted"}
    free = [name for name in values if name not in held and name != "temperature"]
    # Every cost is divided by the temperature, so the first weight is its inverse.
    start = np.array([1.0, *(values[name] for name in free)]) / values["temperature"]
    scale, *scaled = minimise(Likelihood(answers, held, free), start)
    values |= {name: weight / scale for name, weight in zip(free, scaled, strict=True)}
    values["temperature"] = 1 / scale
    lines = [f"{name}\t{values[name]:.2f}\t{origin}\t{text}\n" for name, _, origin, text in rows]
    (ngrams.DATA / "weights.tsv").write_text("".join(["name\tvalue\torigin\tweighs\n", *lines]))


if __name__ == "__main__":
    fit(ask(list(pages(Path(sys.argv[1]), "tuning", PAGES))))
