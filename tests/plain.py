"""The discrepancies as textbook loops: the oracle for the fast paths."""

import numpy as np
import ot
from scipy.linalg import sqrtm


def reshaping_costs(covariances):
    roots = [sqrtm(each) for each in covariances]
    return np.array(
        [
            [np.trace(a + b - 2 * sqrtm(root @ b @ root)) for b in covariances]
            for a, root in zip(covariances, roots, strict=True)
        ]
    )


def mw2_distances(observed, others):
    reshaping = np.maximum(reshaping_costs(observed.covariances), 0)
    np.fill_diagonal(reshaping, 0)
    costs = (((observed.means[:, None] - other.means) ** 2).sum(axis=-1) + reshaping for other in others)
    return np.sqrt([ot.emd2(observed.weights, other.weights, cost) for other, cost in zip(others, costs, strict=True)])


def l2_distances(observed, others):
    sums = observed.covariances[:, None] + observed.covariances
    precisions, heights = np.linalg.inv(sums), 1 / np.sqrt(np.linalg.det(2 * np.pi * sums))

    def inner(f, g):
        gaps = f.means[:, None] - g.means
        return f.weights @ (heights * np.exp(-np.einsum("ija,ijab,ijb->ij", gaps, precisions, gaps) / 2)) @ g.weights

    own = inner(observed, observed)
    return np.sqrt([max(own + inner(other, other) - 2 * inner(observed, other), 0) for other in others])
