"""`experiment=avalon_roles`: the lists in the box, beside people's games."""

from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.plan import make_plan


def planned(*overrides):
    return make_plan(read_request(["experiment=avalon_roles", *overrides]).spec).table.to_pylist()


def test_no_list_needs_a_second_box_and_each_rate_has_its_count():
    points = planned()
    assert all(len(set(point["roles"])) == len(point["roles"]) for point in points)
    assert all((point["people"] is None) == (point["people_games"] is None) for point in points)
    assert sum(point["people"] is not None for point in points) == 2 * 23


def test_peoples_games_stay_with_their_table_when_one_is_picked():
    points = planned("game.players=8", "game.roles=[merlin,percival,morgana]")
    found = {point["talk"]: (point["people"], point["people_games"]) for point in points}
    assert found == {"private": (0.396, 444), "public": (0.396, 444)}
