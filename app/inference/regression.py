"""Semi-automatic ABC's summary (Fearnhead and Prangle, 2012): a regression estimate of E[θ | y]."""

from collections.abc import Iterable

import numpy as np

from app.arrays import Floats


def _features(measurements: Floats) -> Floats:
    """A constant, and each measurement's powers 1 to 4: (n, R) -> (1 + 4R, n)."""
    first = measurements.T.copy()
    second = first * first
    return np.vstack([np.ones(len(measurements)), first, second, first * second, second * second])


def fit_regression(batches: Iterable[tuple[Floats, Floats]]) -> Floats:
    """Least-squares coefficients, (d, 1 + 4R), from batches of (θ, measurements).

    The fourth powers of heavy-tailed data are too ill-conditioned for the normal equations, so this carries
    the triangular factor of a QR decomposition from batch to batch.
    """
    factors: list[Floats] = []
    for theta, measurements in batches:
        features = _features(measurements)
        factors = [np.linalg.qr(np.vstack([*factors, np.vstack([features, theta.T]).T]), mode="r")]
    design, targets = np.split(factors[0], [len(features)], axis=1)
    norms = np.linalg.norm(design, axis=0)
    coefficients: Floats = np.linalg.lstsq(design / norms, targets)[0].T / norms
    return coefficients


def predict(coefficients: Floats, measurements: Floats) -> Floats:
    """(d, n)"""
    return coefficients @ _features(measurements)
