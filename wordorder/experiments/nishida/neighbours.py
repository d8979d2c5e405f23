"""Looking at word vectors: their neighbours, and a map."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from wordorder.embeddings.text import normalised
from wordorder.errors import InputError
from wordorder.experiments.nishida.methods import Method
from wordorder.experiments.nishida.study import VectorStudy, needs_vectors
from wordorder.experiments.nishida.tables import describe_vectors
from wordorder.experiments.report.captions import if_tiny
from wordorder.experiments.report.display import Listing
from wordorder.experiments.report.figures import (
    Point,
    legend_above,
    new_figure,
    show,
)
from wordorder.systems.saved.vectors import Weights
from wordorder.text.keys import if_changed

NEIGHBOURS, MAP_WORDS = 5, 600
#: The tags on the map, with a colour and a marker for each group.
CLASSES = {
    "Singular noun": (("NN",), "#0072B2", "o"),
    "Plural noun": (("NNS",), "#56B4E9", "s"),
    "Verb, base or present": (("VB", "VBP", "VBZ"), "#D55E00", "^"),
    "Verb, past or -ing": (("VBD", "VBN", "VBG"), "#E69F00", "v"),
    "Adjective": (("JJ", "JJR", "JJS"), "#009E73", "D"),
    "Adverb": (("RB", "RBR"), "#CC79A7", "P"),
    "Function word": (("IN", "DT", "PRP", "PRP$", "MD", "CC", "WDT", "WP"), "#000000", "x"),
}


@needs_vectors
def neighbour_table(study: VectorStudy, methods: Sequence[Method], words: Sequence[str]) -> Listing:
    """Each word's nearest neighbours under each method."""
    asked = [normalised(word) for word in words]

    def nearest(weights: Weights) -> list[str]:
        vectors = study.vectors(weights)
        unit, rows = vectors.unit, {word: n for n, word in enumerate(vectors.words)}

        def around(row: int) -> str:
            closest = (n for n in np.argsort(-(unit @ unit[row]))[: NEIGHBOURS + 1] if n != row)
            return " ".join(vectors.words[n] for n in closest)

        return [around(rows[word]) if word in rows else "(has no vector)" for word in asked]

    parameters = {"words": asked} | if_changed(neighbours=(NEIGHBOURS, 5))
    columns = [study.example(method, "neighbours", parameters, nearest) for method in methods]
    return Listing(
        f"{if_tiny(study.experiment)}The {NEIGHBOURS} nearest words by cosine, for one seed. "
        + describe_vectors(study),
        ["Word", *(method.name for method in methods)],
        list(zip(words, *columns, strict=True)),
    )


def word_map(study: VectorStudy, method: Method) -> dict[str, Any]:
    """The commonest words of `CLASSES`: their tags, their t-SNE places, and the percentage of
    their nearest neighbours on the map's list that have the same tag."""

    def draw(weights: Weights) -> dict[str, Any]:
        from sklearn.manifold import TSNE

        vectors, usual = study.vectors(weights), _usual_tags(study)
        rows = [n for n, word in enumerate(vectors.words) if word in usual][:MAP_WORDS]
        if len(rows) <= TSNE().perplexity:
            raise InputError(
                f"too few words of {study.text.description} have a tag to draw; give more text"
            )
        tags, unit = np.array([usual[vectors.words[n]] for n in rows]), vectors.unit[rows]
        nearest = np.argsort(-(unit @ unit.T), axis=1)[:, 1 : NEIGHBOURS + 1]
        return {
            "tags": tags.tolist(),
            "places": TSNE(random_state=0).fit_transform(unit).astype(float).round(1).tolist(),
            "agreement": 100 * float(np.mean(tags[nearest] == tags[:, None])),
        }

    constants = if_changed(neighbours=(NEIGHBOURS, 5), words=(MAP_WORDS, 600))
    return dict(study.example(method, "map", {"folds": study.folds_digest} | constants, draw))


def _usual_tags(study: VectorStudy) -> dict[str, str]:
    """Words that have one tag, and that one on the map, at least four times in five."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in study.folds[0].train:
        for word, tag in sentence:
            seen[normalised(word)][tag] += 1
    shown = {tag for tags, _, _ in CLASSES.values() for tag in tags}
    return {
        word: tag
        for word, counts in seen.items()
        for tag, count in counts.items()
        if tag in shown and count >= max(3, 0.8 * counts.total())
    }


@needs_vectors
def plot_word_maps(study: VectorStudy, methods: Sequence[Method]) -> None:
    """A t-SNE map of common words for each method, coloured by part of speech."""
    rows = -(-len(methods) // 2)
    figure, points = new_figure(8, 3.4 * rows + 0.6), list[Point]()
    for n, method in enumerate(methods, 1):
        panel, found = figure.add_subplot(rows, 2, n), word_map(study, method)
        for label, (tags, colour, marker) in CLASSES.items():
            x, y = np.array(found["places"])[np.isin(found["tags"], tags)].T
            panel.scatter(x, y, 10, colour, marker=marker, linewidths=0.7, label=label)
        panel.set(title=f"{method.name}: {found['agreement']:.0f}%", xticks=[], yticks=[])
        points += (
            {"text": study.text.name, "method": method.name, "tag": tag, "x": x, "y": y}
            for tag, (x, y) in zip(found["tags"], found["places"], strict=True)
        )
    legend_above(figure, 4, markerscale=1.8)
    show(
        figure,
        "word-maps",
        points,
        alt="A scatter plot of words for each method, coloured by part of speech.",
        caption=f"t-SNE maps, whose axes have no units, of the {len(found['tags'])} commonest "
        "words that nearly always have one tag. Each title gives the share of a word's "
        f"{NEIGHBOURS} nearest neighbours among them, in all dimensions, that have its very tag. "
        + describe_vectors(study),
    )
