"""The JavaScript libraries that the site serves itself, so that it needs no other site."""

import os
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

import pooch

from wordorder.text.cache import cache_folder


class Package(NamedTuple):
    name: str
    version: str
    sha256: str  # of its archive
    files: tuple[str, ...]  # those that the site uses, and the one that gives its licence


RUNTIME = Package(
    "onnxruntime-web",
    "1.31.1",
    "bdccdb9fbb9ab537247c0c734e9b1d2b1b338b4f2a09faa58f0dc1cfa27c312c",
    ("package.json", "dist/ort.wasm.bundle.min.mjs", "dist/ort-wasm-simd-threaded.wasm"),
)
TOKENIZERS = Package(
    "@huggingface/tokenizers",
    "0.3.0",
    "08fde32ed64ff57513db74dfd7e16ee251b6b10f6ee5de0bccee7138c3221cca",
    ("LICENSE", "dist/tokenizers.min.mjs"),
)
MATHJAX = Package(
    "mathjax",
    "4.1.3",
    "b7109f516f3d842de62b95d653e35fa0976dc223706a2a77440e7f7723f0c54d",
    ("LICENSE", "tex-svg.js", "a11y/assistive-mml.js"),
)
#: MathJax fetches the rarer letters when a formula needs them.
LETTERS = Package(
    "@mathjax/mathjax-newcm-font",
    "4.1.3",
    "87d7b869c6a2a6169d9a53acc4eab6c846a9cbe11752738226461bb5070c8b88",
    ("package.json", "svg/dynamic/calligraphic.js", "svg/dynamic/script.js"),
)
MINISEARCH = Package(
    "minisearch",
    "7.3.1",
    "aab09e58bcf0e4dc93f0bf7d53b2a10959be083bf8237bc094b754f8256d72c2",
    ("LICENSE.txt", "dist/umd/index.js"),
)


def served_from(package: Package, folder: Path) -> str:
    """Put the package under `folder`, and return its address from there. If it cannot be fetched,
    say so and return its public address."""
    short = f"{package.name.rpartition('/')[2]}-{package.version}"
    registry = os.environ.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org").rstrip("/")
    pooch.get_logger().setLevel("WARNING")
    try:
        url = f"{registry}/{package.name}/-/{short}.tgz"
        archive = pooch.retrieve(url, package.sha256, f"{short}.tgz", cache_folder() / "npm")
    except (OSError, ValueError) as error:
        public = f"https://cdn.jsdelivr.net/npm/{package.name}@{package.version}/"
        cause = f"{package.name} could not be fetched ({type(error).__name__})"
        print(f"{cause}, so the page will load it from {public}", file=sys.stderr)
        return public
    with tarfile.open(archive) as files:
        for name in package.files:
            member = files.getmember(f"package/{name}").replace(name=name)
            files.extract(member, folder / short, filter="data")
    return f"./{short}/"
