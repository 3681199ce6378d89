"""Prints scikit-learn's best time for kernel PCA, and its first eigenvalue."""

import sys
import timeit

import numpy as np
from sklearn.decomposition import KernelPCA

path, n, p, k, kernel, gamma = sys.argv[1:]
x = np.ascontiguousarray(np.fromfile(path).reshape(int(p), int(n)).T)
models = [
    KernelPCA(int(k), kernel=kernel, gamma=float(gamma), eigen_solver=solver, random_state=0)
    # The randomized solver picks eigenvalues by size, and would take negative ones.
    for solver in (("arpack",) if kernel == "sigmoid" else ("arpack", "randomized"))
]
seconds = min(min(timeit.repeat(lambda: m.fit_transform(x), number=1, repeat=4)) for m in models)
print(seconds, models[0].eigenvalues_[0] / (int(n) - 1))
