"""Prints scikit-learn's best time for PCA with scores, and its SD of the last component."""

import sys
import time

import numpy as np
from sklearn.decomposition import PCA

path, n, p, k = sys.argv[1], *map(int, sys.argv[2:5])
x = np.ascontiguousarray(np.fromfile(path).reshape(p, n).T)
times = []
while len(times) < 5 and (len(times) < 2 or sum(times) < 2):
    start = time.perf_counter()
    model = PCA(k or None, random_state=0)
    model.fit_transform(x)
    times.append(time.perf_counter() - start)
print(min(times), np.sqrt(model.explained_variance_[min(k or n, n - 1, p) - 1]))
