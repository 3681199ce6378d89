"""Prints the best time of IncrementalPCA.partial_fit() over batches; see run_python()."""

import sys
import time

import numpy as np
from sklearn.decomposition import IncrementalPCA

n, p, batch = (int(float(argument)) for argument in sys.argv[2:5])
x = np.fromfile(sys.argv[1]).reshape(p, n).T


def seconds(order):
    batches = [np.array(x[first:first + batch], order=order) for first in range(0, n, batch)]
    model = IncrementalPCA(copy=False)
    start = time.perf_counter()
    for rows in batches:
        model.partial_fit(rows)
    return time.perf_counter() - start


print(min(seconds(order) for order in "CFCF"))
