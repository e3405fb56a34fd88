"""A sweep's figures as files."""

from collections.abc import Sequence

from ..sweeps import Sweep
from .planning import Plot, plots


def figure_files(sweep: Sweep, suffixes: Sequence[str] = (".svg", ".png")) -> dict[str, bytes]:
    """Each figure by its file's name. The same sweep gives the same bytes."""
    return plot_files(plots(sweep), suffixes)


def plot_files(planned: list[Plot], suffixes: Sequence[str]) -> dict[str, bytes]:
    if not planned:
        return {}
    from .drawing import draw  # Matplotlib takes longer to load than a small sweep takes to run.

    return {name: file for plot in planned for name, file in draw(plot, suffixes).items()}
