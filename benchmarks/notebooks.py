"""Each notebook as on Binder: after ``postBuild``, alone, with a new cache, on one core."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import Cost, Findings, command

from wordorder.corpora.nltk_data import PACKAGES, read_package
from wordorder.experiments.book.notebooks import chapters
from wordorder.text.cache import cache_folder

ROOT = Path(__file__).parents[1]


def run(data: Path) -> Findings:
    if sys.platform != "linux":  # as Binder is
        return
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for name in (name for name, package in PACKAGES.items() if not package.is_large):
        read_package(name)
    os.environ["NLTK_DATA"] = str(cache_folder() / "nltk_data")
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with TemporaryDirectory() as warmed:
        os.environ["WORDORDER_CACHE"] = warmed
        subprocess.run(ROOT / "postBuild", check=True, stdout=subprocess.DEVNULL)
        for name in chapters():
            with TemporaryDirectory() as cache:
                os.environ["WORDORDER_CACHE"] = shutil.copytree(warmed, cache, dirs_exist_ok=True)
                cost = Cost(name, *map(round, command("run", name)))
                if cost.seconds >= 600 or cost.megabytes >= 1500:
                    print(f"{name} | target under 10 minutes and 1,500 MB: MISSED")
                yield cost
