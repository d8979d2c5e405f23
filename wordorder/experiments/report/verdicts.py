"""Showing the claims: as tables, as a picture, and as ``claims.csv``."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import TypeVar

from tabulate import tabulate

from wordorder.experiments.report.claims import (
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    NO_GAIN,
    UNTESTED,
    Claim,
    Evidence,
    least_favourable,
)
from wordorder.experiments.report.display import Listing
from wordorder.experiments.report.figures import (
    GREY,
    Point,
    as_csv,
    as_png,
    captioned,
    new_figure,
    tidy,
)
from wordorder.experiments.report.wording import say
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.experiment import Experiment
from wordorder.text.escaping import as_plain_html
from wordorder.text.files import write_lines

#: Kept beside the file, in ``claims.json``.
FORMAT = 2
Run = TypeVar("Run")
#: The shape differs as well as the colour.
MARKS = {
    HOLDS: ("o", "#0072B2"),
    INCONCLUSIVE: ("s", GREY),
    NO_GAIN: ("D", "#B8860B"),
    FAILS: ("X", "#D55E00"),
    UNTESTED: ("", GREY),
}


def record_claims(experiment: Experiment, claims: Sequence[Claim]) -> None:
    """Write the cache's ``claims.csv``. Each claim's row holds its least favourable comparison."""
    write_claims(experiment.store.folder, claims)
    for claim in claims:
        ledger.note(claim)


def write_claims(folder: Path, claims: Sequence[Claim]) -> None:
    write_lines(folder / "claims.json", [json.dumps({"format": FORMAT})])
    write_lines(folder / "claims.csv", as_csv(list(map(_row, claims))).splitlines())


def _row(claim: Claim) -> Point:
    e = claim.weakest
    numbers = {"paper": e.paper, "ours": e.ours, "low": e.low, "high": e.high}
    return {
        "id": claim.id,
        "claim": f"{claim.text} ({e.what}; {e.unit})",
        **{name: None if n is None else float(f"{n:.4g}") for name, n in numbers.items()},
        "verdict": e.verdict,
        "headline": "yes" if claim.is_headline else "no",
        "reading": claim.reading,
        "other_readings": _dissent(claim),
    }


def _dissent(claim: Claim) -> str:
    return "; ".join(f"{reading}: {verdict}" for reading, verdict in claim.dissent.items())


def _headlines_first(claims: Sequence[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: not claim.is_headline)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _number(value: float | None, unit: str) -> str:
    form = {"times": ".1f", "types": ".0f", "points": "+z.2f"}.get(unit, "+z.1f")
    if value and abs(value) < 0.05:  # its sign may decide a verdict
        form = "+.1g"
    return "" if value is None else format(value, form).replace("-", "−")


def _ours(e: Evidence) -> str:
    interval = "" if e.low is None else f" ({_number(e.low, e.unit)} to {_number(e.high, e.unit)})"
    return "" if e.ours is None else f"{_number(e.ours, e.unit)} {e.unit}{interval}"


def verdict_table(claims: Sequence[Claim]) -> str:
    """In Markdown, so that the links work in the book and in Jupyter alike."""

    def row(claim: Claim) -> list[str]:
        e, link = claim.weakest, f"[{claim.text}]({claim.chapter}.ipynb)"
        verdict = f"**{e.verdict}**"
        if claim.dissent:
            verdict += f" {claim.reading}. {_sentence(_dissent(claim))}"
        text = f"**{link}**" if claim.is_headline else link
        return [claim.id, text, _number(e.paper, e.unit), _ours(e), verdict]

    rows = list(map(row, _headlines_first(claims)))
    headings, sides = ["", "Claim", "Paper", "Ours", "Verdict"], ["left", "left", "right"]
    return tabulate(rows, headings, "pipe", disable_numparse=True, colalign=sides)


def say_verdicts(claims: Callable[[Run], Sequence[Claim]], run: Run) -> None:
    """A chapter's own claims. They are not worth a long run that the chapter did not ask for."""
    try:
        with ledger.kept(only_reads=True):
            made = claims(run)
    except ledger.NotStored:
        say("The verdicts need runs that this page has not made. [Their page](claims.ipynb) does.")
        return
    for claim in made:
        verdicts = (_verdict_on(*reading) for reading in claim.readings.items())
        say(f"**Claim {claim.id}.** *{claim.text}.* {' '.join(verdicts)}")


def _verdict_on(reading: str, evidence: Sequence[Evidence]) -> str:
    e = least_favourable(evidence)
    which = "Its least favourable comparison" if len(evidence) > 1 else "The comparison"
    grounds = e.data.removesuffix(".") if e.ours is None else f"{which} is {e.what}: {_ours(e)}"
    return f"{f'Verdict {reading}'.strip()}: **{e.verdict}**. {grounds}."


def evidence_table(claims: Sequence[Claim]) -> Listing:
    """Every comparison behind the claims' verdicts, and the data that it was made on."""
    every = [(c.id, name, e) for c in claims for name, each in c.readings.items() for e in each]
    sources = list(dict.fromkeys(e.data for *_, e in every))
    notes = " ".join(f"({n}) {text.removesuffix('.')}." for n, text in enumerate(sources, 1))
    return Listing(
        "Every comparison. Spread is the standard deviation between seeds, where one is borrowed. "
        f"The last column says what it was measured on: {notes}",
        ["", "Reading", "Comparison", "Paper", "Ours", "Spread", "Verdict", "Data"],
        [
            [
                *(claim, _sentence(reading), e.what, _number(e.paper, e.unit), _ours(e)),
                "" if e.spread is None else f"{e.spread:.2f}",
                *(e.verdict, str(1 + sources.index(e.data))),
            ]
            for claim, reading, e in every
        ],
    )


def tally(claims: Sequence[Claim]) -> str:
    counts = Counter(claim.weakest.verdict for claim in claims)
    return ", ".join(f"{verdict} {counts[verdict]}" for verdict in MARKS if counts[verdict])


def show_findings(papers: dict[str, Sequence[Claim]], remark: str) -> None:
    """One picture, named so that the book's first page can show it too."""
    from IPython.display import display

    papers = {paper: _headlines_first(claims) for paper, claims in papers.items()}
    figure = new_figure(9, 0.2 * sum(map(len, papers.values())) + 1.5)
    heights = list(map(len, papers.values()))
    panels = figure.subplots(len(papers), height_ratios=heights, squeeze=False).ravel()
    for panel, (paper, claims) in zip(panels, papers.items(), strict=True):
        for row, (claim, e) in enumerate((claim, claim.weakest) for claim in claims):
            mark, colour = MARKS[e.verdict]
            if e.low is not None and e.unit != "times":
                panel.plot([e.low, e.high], [row, row], color=colour)
                panel.plot(e.ours, row, mark, color=colour, ms=5)
            else:
                panel.annotate(
                    _ours(e), (0, row), (4, -3), textcoords="offset points", color=colour, size=8
                )
            place = {
                "xycoords": ("axes fraction", "data"),
                "color": colour,
                "size": 9,
                "va": "center",
            }
            panel.annotate(e.verdict + " *" * bool(claim.dissent), (1.01, row), **place)
        panel.axvline(0, color="black", lw=0.8)
        panel.set_yticks(range(len(claims)), [f"{c.text}  {c.id}" for c in claims], size=9)
        for label, claim in zip(panel.get_yticklabels(), claims, strict=True):
            label.set_fontweight("bold" if claim.is_headline else "normal")
        tidy(panel, ylim=(len(claims) - 0.4, -0.6))
        panel.set_title(paper, loc="left", size=10)
    panels[-1].set_xlabel("Points gained in the claim's least favourable comparison")
    summary = " ".join(f"{paper}: {tally(claims)}." for paper, claims in papers.items())
    alt = escape(f"Each claim's interval beside zero. {summary}")
    image = f'<img src="data:image/png;base64,{b64encode(as_png(figure)).decode()}" alt="{alt}">'
    points = [_row(claim) for claims in papers.values() for claim in claims]
    key = "Headline claims are in bold. A star marks a verdict that depends on the reading."
    caption = captioned("claims", f"Verdicts, with 95% intervals. {key} {summary} {remark}", points)
    html = as_plain_html(image + caption)
    glued = {"scrapbook": {"name": "findings", "mime_prefix": ""}}
    display({"text/html": html, "text/plain": summary}, raw=True, metadata=glued)
