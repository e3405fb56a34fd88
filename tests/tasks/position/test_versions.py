from perfectplay.tasks import compute
from perfectplay.tasks.position.answer import BestMoves


def test_a_shard_s_output_changes_only_with_its_version(ask):
    """In a sure win, whose certificate leaves no choice among equilibria to HiGHS."""
    task = ask.task("claims: {Ann: cop, Bob: cop}", players=5, mafia=1, cops=1)
    certificate = compute(task.value).files["certificate"].decode()
    shard = BestMoves(task.position, certificate)
    assert (shard.kind, shard.version) == ("position_best_moves", 4)
    assert shard.run() == [
        ("", 1.0, [("lynch Ann", 0.5), ("lynch Bob", 0.5)], [("lynch Ann or Bob, by lot", 1.0)])
    ]
