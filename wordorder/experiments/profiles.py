"""The three sizes at which the same notebooks run."""

from dataclasses import dataclass
from pathlib import Path

from wordorder.errors import InputError


@dataclass(frozen=True)
class Profile:
    name: str
    corpus: str
    sentences: int | None = None  # how many of each evaluation split; None for all
    published: bool = False  # whether its results and notebooks are kept in the repository


PROFILES = {
    profile.name: profile
    for profile in (
        Profile("quick", "open-wsj", sentences=100),
        Profile("open", "open-wsj", published=True),
        Profile("paper", "ptb"),
    )
}


def profile_named(name: str) -> Profile:
    if name not in PROFILES:
        raise InputError(f"the profile must be one of {', '.join(PROFILES)}, not {name!r}")
    return PROFILES[name]


def checkout() -> Path | None:
    """The clone of the repository that we are working in, or else were installed from."""
    for folder in (Path.cwd(), *Path.cwd().parents, Path(__file__).parents[2]):
        if (folder / "_toc.yml").is_file() and (folder / "wordorder").is_dir():
            return folder
    return None
