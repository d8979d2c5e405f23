"""Where the published results and models are: in the clone, or else in the installed package."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def checkout() -> Path | None:
    """The clone of the repository that we are working in, or else were installed from."""
    for folder in (Path.cwd(), *Path.cwd().parents, PACKAGE.parent):
        if (folder / "_toc.yml").is_file() and (folder / "wordorder").is_dir():
            return folder
    return None


def book_folder() -> Path:
    """The folder that holds ``notebooks``, ``results`` and ``models``."""
    return checkout() or PACKAGE / "_book"


def results_folder() -> Path:
    return book_folder() / "results" / "open"


def models_folder() -> Path:
    return book_folder() / "models"
