"""The kernels' cache never serves stale or damaged code, and never fails a kernel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from numba import njit

from perfectplay import tasks
from perfectplay.tasks import jit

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


def call_anew(folder, number=21, factor=2):
    """What a new process would get from a kernel, and whether the cache served it."""
    multiply = njit(lambda number: factor * number)
    multiply._cache = jit._KernelCache(multiply.py_func, folder)
    return multiply(number), bool(multiply.stats.cache_hits)


def test_each_signature_and_each_closure_has_code_of_its_own(tmp_path):
    for is_hit in (False, True):
        assert call_anew(tmp_path) == (42, is_hit)
        assert call_anew(tmp_path, number=0.25) == (0.5, is_hit)
        assert call_anew(tmp_path, factor=3) == (63, is_hit)


@pytest.mark.parametrize("damage", ["truncated", "emptied", "flipped"])
def test_a_damaged_entry_is_a_miss_and_is_mended(tmp_path, damage):
    call_anew(tmp_path)
    (file,) = tmp_path.iterdir()
    contents = bytearray(file.read_bytes())
    contents[len(contents) // 4] ^= 1
    file.write_bytes({"truncated": contents[:200], "emptied": b"", "flipped": contents}[damage])
    assert [call_anew(tmp_path), call_anew(tmp_path)] == [(42, False), (42, True)]


def test_a_cache_that_cannot_be_written_fails_no_kernel(tmp_path):
    call_anew(tmp_path)
    (file,) = tmp_path.iterdir()
    assert call_anew(file / "no folder") == (42, False)
    file.unlink()
    file.mkdir()
    assert call_anew(tmp_path) == (42, False)
