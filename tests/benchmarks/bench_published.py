"""The ledger of published claims, which is also the demo."""

import os
import tempfile
from unittest import mock

from harness import Measurement, run


def bench_published():
    """The whole command on two cores, with tracking, from an empty store and kernel cache."""
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        for kernels in ("cold", "warm"):
            seconds = run("experiment=published", cores=2).seconds
            yield Measurement(f"`experiment=published`, {kernels}", seconds, "s", at_most=180)
