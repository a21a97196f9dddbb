"""Single-threaded matrix multiplication with NumPy's BLAS.

thinc uses BLIS, which is up to four times slower on recent processors. The matrices are too small to benefit
from threads, and multithreaded worker processes would oversubscribe the cores.
"""

from functools import cache
from typing import Any

from thinc.api import Model, NumpyOps
from threadpoolctl import ThreadpoolController


@cache
def _get_thread_pools() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


class _SingleThreadOps(NumpyOps):
    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        # threadpoolctl's context manager takes as long as a small multiplication.
        thread_counts = [
            (pool, count) for pool in _get_thread_pools() if (count := pool.get_num_threads()) != 1
        ]
        for pool, _ in thread_counts:
            pool.set_num_threads(1)
        try:
            return self.xp.matmul(x.T if trans1 else x, y.T if trans2 else y, out=out)
        finally:
            for pool, count in thread_counts:
                pool.set_num_threads(count)


def use_numpy_blas(model: Model) -> Model:
    """Switch the layers of `model` that use `NumpyOps` to NumPy's BLAS. Layers on a GPU are unchanged."""
    for layer in model.walk():
        if type(layer.ops) is NumpyOps:
            layer.ops = _SingleThreadOps()
    return model
