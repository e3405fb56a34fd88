"""The kernels' cache never serves code that an edit has made stale."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from perfectplay import tasks

KERNEL = "from ..jit import kernel\nfrom ..rule import SIDES\n@kernel\ndef sides(): return SIDES"


def test_an_edit_to_a_constant_in_another_folder_reaches_the_kernel(tmp_path):
    (tmp_path / "package/game").mkdir(parents=True)
    for name in ("jit.py", "contract.py"):
        shutil.copy(Path(tasks.__file__).with_name(name), tmp_path / "package")
    (tmp_path / "package/game/die.py").write_text(KERNEL)
    script = "from package.game.die import sides; print(sides(), len(sides.stats.cache_hits))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for sides, cache_hits in [(6, 0), (6, 1), (20, 0)]:
        (tmp_path / "package/rule.py").write_text(f"SIDES = {sides}")
        printed = subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
        )
        assert printed == f"{sides} {cache_hits}\n"
