"""A sweep's figures as files."""

from ..sweeps import Sweep
from .planning import Plot, plots


def figure_files(sweep: Sweep) -> dict[str, bytes]:
    """Each figure as `NAME.svg` and `NAME.png`. The same sweep gives the same bytes."""
    return {name: file for plot in plots(sweep) for name, file in plot_files(plot).items()}


def plot_files(plot: Plot) -> dict[str, bytes]:
    from .drawing import draw  # Matplotlib takes longer to load than a small sweep takes to run.

    return {f"{plot.name}.{suffix}": file for suffix, file in draw(plot).items()}
