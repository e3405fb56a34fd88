"""A damaged provenance.json or config.yaml is named, and harms no other sweep."""

import pytest

from perfectplay.analysis import list_sweeps, open_sweep

DAMAGE = [b"", b"{}", b"[1]", b'{"name": "hurt", "sta', b"\xff\x00", b'{"name": 5, "grids": 5}']


@pytest.mark.parametrize("name", ["provenance.json", "config.yaml"])
def test_a_damaged_record_blocks_its_own_sweep_alone_until_it_is_run_again(user, name):
    user.table("name=sound")
    user.table("name=hurt")
    hurt = open_sweep("results", "hurt").id
    file = user.folder / "results/sweeps" / hurt / name
    for damage in DAMAGE:
        file.write_bytes(damage)
        listed = user.call("sweeps")
        assert (listed.status, "sound" in listed.out) == (0, True)
        assert f"{file} is damaged" in listed.err
        assert user.call("reproduce", "sound").status == 0
        refused = user.call("report", hurt)
        assert (refused.status, f"{file} is damaged" in refused.err) == (2, True)
    user.table("name=hurt")
    assert [sweep.name for sweep in list_sweeps()] == ["sound", "hurt"]
