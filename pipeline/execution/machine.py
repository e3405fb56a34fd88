"""The cores and memory that this process may use, which a container can hold below the machine's.

Ray reads a container's limits, but tells them before it starts only through private functions, so
pyproject.toml caps it. Importing Ray takes a while: ask only when the answer matters.
"""

from functools import cache

import psutil

from .remote import import_ray


def most_cores() -> int:
    """A quick upper bound."""
    return len(psutil.Process().cpu_affinity()) if psutil.LINUX else psutil.cpu_count() or 1


@cache
def usable_cores() -> int:
    limit = import_ray()._private.utils.get_num_cpus(override_docker_cpu_warning=True)
    return max(1, min(most_cores(), int(limit)))


def free_memory() -> int:
    within_limit = import_ray()._private.utils.estimate_available_memory()
    return min(psutil.virtual_memory().available, int(within_limit))
