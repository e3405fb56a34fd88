"""`game.position` on the command line."""

from pathlib import Path

import pytest

from perfectplay.analysis import open_sweep
from perfectplay.pipeline.config.constructors import offered
from perfectplay.pipeline.config.folders import BUILT_IN, Folders

QUIETLY = ("tracking=none", "cluster=inline")
PLAYERS = "players: [No, 007, Zoë, =1+1, '[b]Mary Ann']\n"
KEYS = {"mafia": ["game.mafia=1", "game.cops=1"], "avalon": [], "resistance": []}
FOLDERS = Folders.find(BUILT_IN)
OTHERS = [
    (game, strategy, task)
    for strategy in FOLDERS.choices("strategy")
    for game, task in offered(FOLDERS.defaults({"strategy": strategy}))
    if game in KEYS and (strategy, task) != ("optimal", "solve")
]


def test_positions_are_swept_saved_and_reproduced_with_their_names_as_text(user):
    Path("one.yaml").write_text(PLAYERS + "claims: {No: cop, 007: cop}", encoding="utf-8-sig")
    Path("two.yaml").write_text(PLAYERS, encoding="utf-16")
    words = ["game.players=5", *KEYS["mafia"], "game.position=one.yaml,two.yaml,null"]
    ended = user.call("run", "-m", *words, *QUIETLY)
    assert ended.status == 0, ended.err
    sweep = open_sweep("results")
    assert sweep.table["position"].to_pylist() == ["one.yaml", "two.yaml", None]
    assert sweep.table["fraction"].to_pylist() == ["1", "3/4", "3/4"]
    assert sweep.table["best_move"][0].as_py() == "lynch No or 007, by lot"
    players = sweep.side_table("evil_chances")["player"].to_pylist()
    assert players == ["No", "007", "Zoë", "=1+1", "[b]Mary Ann"] * 2
    for file in Path().glob("*.yaml"):
        file.unlink()
    assert user.call("reproduce", sweep.id, *QUIETLY[1:]).status == 0
    assert "exactly 1," in user.call("verify", sweep.table["certificate"][0].as_py()).out


@pytest.mark.parametrize(("game", "strategy", "task"), OTHERS)
def test_whatever_begins_at_the_deal_refuses_a_position(user, game, strategy, task):
    Path("table.yaml").write_text(PLAYERS, encoding="utf-8")
    Path("mine.py").write_text("class Mine:\n    def choose(self, view): ...")
    keys = KEYS[game][task == "balance" :]
    keys += ["strategy.file=table.yaml"] * (strategy == "tree")
    keys += ["strategy.policy=mine.Mine"] * (strategy == "policy")
    keys += ["game.talk=public"] * (task == "search")
    words = [f"game={game}", f"strategy={strategy}", f"task={task}", "game.players=5", *keys]
    ended = user.call("run", *words, "game.position=table.yaml", "dry_run=true", *QUIETLY)
    assert ended.status == 2
    assert "game.position=table.yaml: " in ended.err
