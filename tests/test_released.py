"""``stored/released.txt`` lists what the release 5f847ad offered. Only ever add to it."""

from conftest import ROOT
from released_names import names


def test_every_released_name_argument_flag_and_parameter_remains():
    released = set((ROOT / "tests/stored/released.txt").read_text().splitlines())
    assert "command wordorder train pointer --lstm-encoder" in released
    assert sorted(released - names(ROOT)) == []
