import json

import pytest

from perfectplay.analysis import load


@pytest.fixture
def frame_of(sweep_of, tmp_path):
    def make(*sweeps):
        for rows in sweeps:
            sweep_of(rows, store=tmp_path)
        (tmp_path / "format.json").write_text(json.dumps({"version": 1}))
        return load(tmp_path)

    return make


def test_lists_can_be_compared_grouped_and_pivoted(frame_of):
    rows = [
        {"players": n, "roles": roles, "lists": [roles, []], "exact": len(roles) / n}
        for n in (4, 8)
        for roles in ([], ["merlin", "mordred"])
    ]
    frame = frame_of(rows)
    assert frame[frame.roles == ("merlin", "mordred")].win_chance.tolist() == [0.5, 0.25]
    assert frame.groupby("lists").size().to_dict() == {((), ()): 2, (("merlin", "mordred"), ()): 2}
    pivot = frame.pivot(index="players", columns="roles", values="win_chance")
    assert pivot.to_numpy().tolist() == [[0, 0.5], [0, 0.25]]


def test_a_list_that_a_sweep_lacks_is_missing_and_not_empty(frame_of):
    frame = frame_of([{"peaceful_nights": [1, 2]}, {"peaceful_nights": []}], [{"players": 5}])
    assert frame.peaceful_nights.tolist() == [(1, 2), (), None]


def test_a_column_may_be_a_large_integer_in_one_sweep_and_a_float_in_another(frame_of):
    frame = frame_of([{"cost": 2**60 + 1}], [{"cost": 0.5}])
    assert sorted(frame.cost) == [0.5, 2.0**60]
