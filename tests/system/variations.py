"""For each chapter, values from the two ends of what it accepts."""

from pathlib import Path

BIRDS = str(Path(__file__).parents[1] / "data" / "birds.csv")

VARIATIONS = {
    "example-1": [{"d": 1}, {"d": 8}],
    "examples-2-4": [{"d": 1, "k": 1, "n": 2}, {"d": 8, "k": 2, "n": 6}],
    "theorem-1": [{"k": 1, "n": 1}, {"k": 2, "n": 4}],
    "theorem-2": [{"d": 1, "p": 0.01}, {"d": 8, "p": 0.99}],
    "theorem-3": [{"d": 1, "p": 0.5}, {"d": 12, "p": 0.01}],
    "lemma-1": [{"d": 1}, {"d": 4}],
    "theorem-4": [{"d": 1, "k": 1}, {"d": 6, "k": 3}],
    "example-5": [{"d": 1}, {"d": 32}],
    "theorem-5": [{"d": 1}, {"d": 8}],
    "theorem-6": [{"d": 1}, {"d": 16}],
    "mu-vs-dim": [{"N": 8}],
    "theorem-7": [{"d": 1, "k": 1, "n": 2}, {"d": 8, "k": 3, "n": 4}],
    "theorem-8": [{"d": 1}, {"d": 5}],
    "proposition-1": [{"n": 600}, {"n": 10_000}],
    "theorem-9": [{"n": 600, "d": 1}, {"n": 4000, "d": 6}],
    "theorem-10": [{"m": 100, "u": 1000}, {"m": 250, "u": 100_000}],
    "non-groups": [{"N": 4}, {"N": 10}],
    "elesedy-3-1": [{"m": 2, "M": 2}, {"m": 100, "M": 4}],
    "elesedy-4-1": [{"m": 3, "M": 2}, {"m": 100, "M": 5}],
    "elesedy-5-2": [{"k": 2}, {"k": 6}],
    "digits": [{"images": 40, "trials": 200}],
    "your-problem": [{"file": BIRDS}, {"time_limit": 0}],
}
