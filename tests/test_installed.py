import os
import subprocess
import sys

from conftest import ROOT


def test_a_wheel_works_outside_the_clone(raw_data, tmp_path):
    def run(*command, **settings):
        outcome = subprocess.run(
            [sys.executable, "-m", *command], capture_output=True, text=True, **settings
        )
        assert outcome.returncode == 0, outcome.stderr
        return outcome.stdout

    run("pip", "install", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site", ROOT)
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    assert run("wordorder", "order", input="rose . Prices", **away) == "Prices rose .\n"
    run("wordorder", "outputs", "out", **away)
    published = (tmp_path / "out/LSTM-64.test.words.txt").read_text().splitlines(keepends=True)[:3]
    ordered = run("wordorder", "order", "-m", "lstm", "--paper", input="".join(published), **away)
    assert ordered == "".join(published)
    executed = tmp_path / "_build/quick/book/executed/your_sentence.ipynb"
    assert run("wordorder", "run", "your_sentence", "-p", "text", "1, 2", **away) == f"{executed}\n"
    assert "Rank" in executed.read_text()
