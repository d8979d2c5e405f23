"""Getting NLTK's corpora: from a copy that is here, from NLTK, or from conda-forge."""

import logging
import shutil
import socket
import subprocess
import zipfile
import zlib
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from http.client import HTTPException
from io import StringIO
from pathlib import Path
from xml.etree.ElementTree import ParseError

from wordorder.corpora.corpus import digest_of
from wordorder.errors import DataError
from wordorder.text.cache import cache_folder, locked, scratch_folder
from wordorder.text.files import replacing

logger = logging.getLogger(__name__)
#: Some firewalls never answer.
SECONDS = 30


@dataclass(frozen=True)
class Package:
    """The files that we read from one NLTK corpus, and their `digest_of`."""

    name: str
    pattern: str
    digest: str
    is_large: bool = False  # and so kept only once it is asked for


PACKAGES = {
    package.name: package
    for package in (
        Package(
            "treebank",
            "combined/*.mrg",
            "31ba8d46a24ae84e442b14c8c17048f4a4ed822579ecc561a804da28061df3f3",
        ),
        Package(
            "dependency_treebank",
            "*.dp",
            "811f034aaecfa6d3c54b5c5b90ff77749f90104d533475b5013f2986f0d12a1c",
        ),
        Package(
            "conll2000", "*.txt", "4d6a7480dfd40876c6c701609502431820e34a457cc1f3fe39aba5da26d5e233"
        ),
        Package(
            "reuters",
            "t*/[0-9]*",
            "9617effaf7c520d4eb19b4344a1fbd55564525375e88012fd354e88a80f1022d",
        ),
        Package("abc", "*.txt", "2d623d100af0e9381f7a9ecdf102defcfff1fb34d7e89466f0d0277ee22e345d"),
        Package(
            "brown",
            "c[a-r][0-9][0-9]",
            "1d14e6b24a1420e00260d44b4950f8717f856446b553289cea85b98d6e358e8e",
        ),
        Package(
            "europarl_raw",
            "english/*.en",
            "a2c36f36ed7e3273ec135c0bda30efe95df0299aadad4017ef98c6a30606eda7",
        ),
        Package(
            "gutenberg", "*.txt", "8df9529a378b8d354db93470e617f1f0d7eb83566c06ae011a9ad13f8d2e22ba"
        ),
        Package(
            "masc_tagged",
            "*/*.txt",
            "d5fd1cc14d7e632e4b8cb5dd4ed4853f0937bc406df3cae768c05ff8efcf4557",
        ),
        Package(
            "movie_reviews",
            "*/cv*.txt",
            "ec027a1aca6869cbd47c215bb590d072a988eab62c5f12262659c57a1a9f2cdb",
        ),
        Package(
            "state_union",
            "*.txt",
            "cc54f8b40e374036a1ec6a3534b86829886f6e1687eebcd43ed0363b6b88b508",
        ),
        Package(
            "universal_treebanks_v20",
            "ch/*/*-ch-[dt][er][va]*.conll",
            "0aabff37ea27d1d64520021fb66e935092d157b243fb689428be23a6e0c07272",
        ),
        Package("qc", "t*.txt", "00d78ce289ce30e2906500c39d6280ba35163094af27178f857d4fdd7c7482d8"),
        Package(
            "switchboard",
            "transcript",
            "e497cfa6972398476b59bf7a4919fd1d400066238139edbb28a603458ea1bd7b",
        ),
        Package(
            "webtext",
            "[gop]*.txt",
            "0a985b044c4ec030914309d767780fa77bbe8bfb79a1df45f2399c30f9f767c4",
        ),
        Package(
            "wordnet", "data.*", "ef83da0ab75123f97b9c395013b2da4983eff0f8b8526b66d18976f4ddb3d993"
        ),
        Package(
            "framenet_v17",
            "lu/lu*.xml",
            "90c00edb14939cd1a0485cfa21c20e6d66440bbdc2f89f6713693fe98957b310",
            is_large=True,
        ),
    )
}


def read_package(name: str) -> dict[str, bytes]:
    """The corpus's files by name, checked by hash. The first call keeps a copy in the cache."""
    own, reasons = cache_folder() / "nltk_data", list[str]()
    with locked("nltk_data"), closing(_places(name, reasons)) as places:
        if files := _read(PACKAGES[name], own):
            return files
        for place in places:
            # Take every corpus that a place has: conda-forge's is too large to fetch twice.
            for package in PACKAGES.values():
                is_wanted = package.name == name or not package.is_large
                if is_wanted and not _read(package, own) and (files := _read(package, place)):
                    _keep(package, files, own)
            if files := _read(PACKAGES[name], own):
                return files
    raise DataError(
        f"could not get NLTK's {name!r} corpus from an existing copy, nltk.download or "
        f"conda-forge; download {name}.zip from https://www.nltk.org/nltk_data/ and put it in "
        f"{own / 'corpora'}{''.join(f' (NLTK says: {reason})' for reason in reasons)}"
    )


def _places(name: str, reasons: list[str]) -> Generator[Path]:
    """Folders that may hold the corpus, cheapest first. Each is fetched only when asked for."""
    import nltk

    yield from map(Path, nltk.data.path)
    with scratch_folder() as scratch:
        logger.info("Downloading NLTK's %s corpus.", name)
        if reason := _download(name, str(scratch)):
            logger.warning("NLTK says: %s", reason)  # now, as what follows may take minutes
            reasons.append(reason)
        yield scratch
        for program in filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))):
            logger.info("Fetching conda-forge's nltk_data instead: 500 MB, and some minutes.")
            prefix = scratch / Path(program).stem
            options = ["--override-channels", "-c", "conda-forge", "--no-deps", "nltk_data"]
            command = [program, "create", "-y", "-q", "-p", str(prefix), *options]
            subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            yield from (prefix / "lib" / "nltk_data", prefix / "nltk_data")


def _download(name: str, folder: str) -> str:
    """Returns NLTK's reason for failing, if it gives one."""
    from unittest.mock import patch

    import nltk

    said, timeout = StringIO(), socket.getdefaulttimeout()
    socket.setdefaulttimeout(SECONDS)  # for NLTK before 3.10, which sets none
    try:
        with patch.object(nltk.downloader, "NETWORK_TIMEOUT", SECONDS, create=True):
            nltk.download(name, folder, quiet=True, print_error_to=said)
    except (OSError, ValueError, ParseError, HTTPException, zipfile.BadZipFile) as error:
        said.write(str(error))
    finally:
        socket.setdefaulttimeout(timeout)
    return " ".join(said.getvalue().replace("[nltk_data]", "").split())


def _read(package: Package, place: Path) -> dict[str, bytes] | None:
    """The files, if `place` holds them unchanged, in a folder or a zip file."""

    def wanted(names: Iterable[str]) -> list[str]:
        return sorted(name for name in names if fnmatch(name, package.pattern))

    root = place / "corpora" / package.name
    with suppress(OSError):
        names = wanted(path.relative_to(root).as_posix() for path in root.glob(package.pattern))
        if digest_of(files := {n: (root / n).read_bytes() for n in names}) == package.digest:
            return files
    with suppress(OSError, zipfile.BadZipFile, zlib.error), zipfile.ZipFile(f"{root}.zip") as zip_:
        members = {member.partition("/")[2]: member for member in zip_.namelist()}
        if (
            digest_of(files := {n: zip_.read(members[n]) for n in wanted(members)})
            == package.digest
        ):
            return files
    return None


def _keep(package: Package, files: dict[str, bytes], place: Path) -> None:
    with (
        replacing(place / "corpora" / f"{package.name}.zip") as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, content in files.items():
            archive.writestr(f"{package.name}/{name}", content)
