"""Exact equilibria by linear programming, on those of the mediator's actions that matter.

The program has a column for each action's flow and for the value of each of evil's decisions.
Its rows conserve the mediator's flow, and hold each decision's value to that of each of evil's
actions; their duals are evil's strategy. It starts from the actions that self-play likes, and gains
those of the mediator's best response until there is no better one. Where these actions never lead,
evil keeps its strategy from self-play.
"""

from typing import Any

import highspy
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .cfr import rounded
from .rational import solve_exactly
from .sequence_form import Decisions, Floats, SequenceForm, Sparse, Weights, in_common

Status: Any = highspy.HighsBasisStatus
STATUSES = np.array([Status.kLower, Status.kBasic, Status.kUpper])
AT_LOWER, BASIC = range(2)
TOLERANCE = 1e-10
OFF_PATH_TOTAL = 60
"""What evil's weights sum to where it keeps its strategy from self-play."""
OBJECTIVE = 1000.0
"""Lifts evil's smallest chances well above the tolerance."""


class LinearProgram:
    def __init__(self, form: SequenceForm, seeds: Floats, evil: Floats, pivots: int) -> None:
        """`seeds` and `evil` are approximate strategies of the two sides."""
        self.form, self.pivots = form, pivots
        self.matrix = _constraints(form)
        self.off_path = rounded(form.evil, evil, OFF_PATH_TOTAL)
        self.active = form.mediator.flows(seeds) > 0
        self.row_status = np.full(form.mediator.decisions + form.evil.actions, BASIC, np.int8)
        self.column_status = np.full(len(self.active) + form.evil.decisions, AT_LOWER, np.int8)
        self.rows = self.columns = np.zeros(0, int)
        self.costs, self.scale = np.zeros(len(self.column_status)), float(form.scale)
        self.costs[-1] = 1

    def improve(self, enough: float) -> float | None:
        """The value once it is optimal or `enough`, unless the pivots run out before."""
        form = self.form
        while solved := self._solve_restricted():
            value, chances = solved
            if value >= enough:
                return value
            gains = form.mediator_gains(self._evil_flows(chances))
            ceiling = form.mediator.best(gains)
            better = self._best_actions(gains) & ~self.active
            if ceiling < value + TOLERANCE or not better.any():
                return value
            self.active |= better
        return None

    def mediator(self) -> Weights:
        """The last basis's exact solution."""
        tight, basic = self._basis()
        flows = np.zeros(len(self.column_status), object)
        flows[basic] = solve_exactly(self.matrix[:, basic][tight].tocsr(), self._limits()[tight])
        return np.maximum(flows[: self.form.mediator.actions], 0).tolist()

    def evil(self) -> Weights:
        """The last basis's exact duals."""
        tight, basic = self._basis()
        objective = self._exact_costs()[basic]
        duals = np.zeros(len(self.row_status), object)
        duals[tight] = solve_exactly(self.matrix[:, basic][tight].T.tocsr(), objective)
        return self._evil(np.maximum(duals[self.form.mediator.decisions :], 0)).tolist()

    def _exact_costs(self) -> NDArray:
        return self.costs.astype(np.int64)

    def _evil_flows(self, chances: Floats) -> Floats:
        return self.form.evil.flows(self._evil(chances))

    def _basis(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        tight = self.rows[self.row_status[self.rows] != BASIC]
        return tight, self.columns[self.column_status[self.columns] == BASIC]

    def _best_actions(self, gains: Floats) -> NDArray[np.bool_]:
        """The actions of the mediator's best responses that follow active ones or one another."""
        side = self.form.mediator
        best = side.spread(np.maximum.reduceat(gains, side.first[:-1]))
        best_active = side.spread(np.maximum.reduceat(gains * self.active, side.first[:-1]))
        chosen = (gains == best) & (gains > best_active)
        return side.flows((chosen | self.active).astype(float)) > 0

    def _solve_restricted(self) -> tuple[float, Floats] | None:
        """The value with only the active actions, and the chance of one play of each of evil's."""
        form = self.form
        won = form.evil_gains(self.active.astype(float)) < 0
        met = _ancestors(form.evil, won)
        met[-1] = True
        self.columns = np.flatnonzero(np.append(self.active, met))
        restricted = self.matrix[:, self.columns]
        self.rows = np.unique(restricted.indices)
        restricted = restricted[self.rows]

        highs = _model(restricted, self._limits()[self.rows], self.costs[self.columns])
        highs.setOptionValue("simplex_iteration_limit", min(self.pivots, highspy.kHighsIInf))
        if (self.column_status == BASIC).any():
            basis = highspy.HighsBasis()
            basis.col_status = STATUSES[self.column_status[self.columns]].tolist()
            basis.row_status = STATUSES[self.row_status[self.rows]].tolist()
            highs.setBasis(basis)
            highs.setOptionValue("simplex_strategy", 4)  # Primal: new columns keep it feasible.
        highs.run()
        self.pivots -= min(self.pivots, highs.getInfo().simplex_iteration_count)
        if (status := highs.getModelStatus()) == highspy.HighsModelStatus.kIterationLimit:
            return None
        if status != highspy.HighsModelStatus.kOptimal:
            raise ArithmeticError(f"HiGHS ended with: {highs.modelStatusToString(status)}")
        basis = highs.getBasis()
        self.column_status[self.columns] = [status.value for status in basis.col_status]
        self.row_status[self.rows] = [status.value for status in basis.row_status]
        duals = np.zeros(len(self.row_status))
        duals[self.rows] = highs.getSolution().row_dual
        duals[duals < TOLERANCE] = 0
        value = highs.getObjectiveValue() / OBJECTIVE * self.scale
        return value, duals[form.mediator.decisions :]

    def _limits(self) -> NDArray[np.int64]:
        limits = np.zeros(len(self.row_status), np.int64)
        limits[self.form.mediator.decisions - 1] = 1
        return limits

    def _evil(self, chances: NDArray) -> NDArray:
        weights = chances * self.form.sizes.astype(chances.dtype)
        return np.where(self.form.evil.totals(weights) > 0, weights, self.off_path)


class NearbyProgram(LinearProgram):
    """Evil's best strategy among those that are `parts` parts a given one, and one part free.

    The whole program would give an extreme strategy, which moves that are not in the game so far
    would beat. This one mends the small errors of self-play, and keeps its margins elsewhere.
    """

    def __init__(
        self, form: SequenceForm, seeds: Floats, evil: NDArray, pivots: int, parts: int
    ) -> None:
        super().__init__(form, seeds, evil / form.evil.totals(evil), pivots)
        self.off_path, self._parts, self._given = evil, parts, form.evil.flows(evil.astype(float))
        self.costs[: len(self.active)] = parts * form.mediator_gains(self._given) / self.scale
        self.scale /= parts + 1

    def evil(self) -> Weights:
        given, free = map(self.form.evil.exact_flows, (self.off_path.tolist(), super().evil()))
        flows = in_common([self._parts * own + more for own, more in zip(given, free, strict=True)])
        weights = np.array(flows[0], object)
        return np.where(self.form.evil.totals(weights) > 0, weights, self.off_path).tolist()

    def _exact_costs(self) -> NDArray:
        gains, denominator = self.form.exact_gains(self.off_path.tolist())
        values = [0] * (self.form.evil.decisions - 1) + [denominator]
        return np.array([self._parts * gain for gain in gains] + values, object)

    def _evil_flows(self, chances: Floats) -> Floats:
        return (self._parts * self._given + super()._evil_flows(chances)) / (self._parts + 1)


def _constraints(form: SequenceForm) -> Any:
    mediator, evil = form.mediator, form.evil
    conservation = _balance(mediator, np.ones(mediator.actions, np.int64)).T
    wins = _matrix(form.wins, evil.actions).T
    return sparse.block_array([[conservation, None], [-wins, _balance(evil, form.sizes)]]).tocsc()


def _balance(side: Decisions, sizes: NDArray[np.int64]) -> sparse.csr_array:
    """For each action, its size at its own decision less its ways to the decisions after it."""
    own = Sparse(np.arange(side.actions + 1), side.spread(np.arange(side.decisions)), sizes)
    return _matrix(own, side.decisions) - _matrix(side.children, side.decisions)


def _matrix(rows: Sparse, width: int) -> sparse.csr_array:
    return sparse.csr_array(rows[::-1], shape=(len(rows.starts) - 1, width))


def _ancestors(side: Decisions, actions: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The decisions that have one of these actions, or lead to one."""
    reached = actions.astype(float)
    side.best(reached)
    return np.add.reduceat(reached, side.first[:-1]) > 0


def _model(matrix: Any, limits: NDArray[np.int64], costs: Floats) -> highspy.Highs:
    """Maximise `costs @ x`, with `x >= 0` and `matrix @ x <= limits`."""
    rows, columns = matrix.shape
    model = highspy.HighsLp()
    model.num_row_, model.num_col_ = rows, columns
    model.sense_ = highspy.ObjSense.kMaximize
    model.col_cost_ = costs * OBJECTIVE
    model.col_lower_, model.col_upper_ = np.zeros(columns), np.full(columns, np.inf)
    model.row_lower_, model.row_upper_ = np.full(rows, -np.inf), limits.astype(float)
    model.a_matrix_.start_, model.a_matrix_.index_ = matrix.indptr, matrix.indices
    model.a_matrix_.value_ = matrix.data
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    # The count of threads is left alone: a process has one pool, and HiGHS fails if asked for
    # another. The serial simplex method uses none of them.
    highs.setOptionValue("solver", "simplex")
    highs.setOptionValue("parallel", "off")
    highs.setOptionValue("primal_feasibility_tolerance", 1e-9)
    highs.setOptionValue("dual_feasibility_tolerance", 1e-9)
    highs.passModel(model)
    return highs
