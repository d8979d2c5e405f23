"""Showing the claims: in their chapters, on the verdict page, and as ``claims.csv``."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

from tabulate import tabulate

from wordorder.experiments.report.claims import VERDICTS, Claim, Evidence, least_favourable
from wordorder.experiments.report.conclusions import Fact
from wordorder.experiments.report.display import Listing
from wordorder.experiments.report.notes import NOTES, Point, as_csv, caption_html
from wordorder.experiments.report.numbers import interval, rounded
from wordorder.experiments.report.wording import say
from wordorder.experiments.runs import ledger
from wordorder.experiments.runs.experiment import Experiment
from wordorder.text.escaping import as_plain_html
from wordorder.text.files import write_lines

#: Kept beside the file, in ``claims.json``.
FORMAT = 2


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


def _form(unit: str) -> tuple[int, bool]:
    """How many decimals a number in this unit has, and whether it has a sign."""
    return {"times": (1, False), "types": (0, False), "points": (2, True)}.get(unit, (1, True))


def _papers(e: Evidence) -> str:
    return "" if e.paper is None else rounded(e.paper, *_form(e.unit))


def _ours(e: Evidence) -> str:
    if e.ours is None:
        return ""
    number = rounded(e.ours, *_form(e.unit))
    figure = f"{number} {e.unit.removesuffix('s') if number == '1' else e.unit}"
    if e.low is None or e.high is None:
        return figure
    return f"{figure} ({interval(e.low, e.high, *_form(e.unit))})"


def _grounds(e: Evidence) -> str:
    """What was compared and on what, without the remark on a borrowed spread."""
    data = e.data.partition("; ")[0].removesuffix(".")
    return escape(f"{e.what}. {data}" if data[:1].isupper() else f"{e.what}, on {data}", False)


def _link(claim: Claim) -> str:
    return f'<a href="{claim.chapter}.ipynb#{claim.id}">{escape(claim.text, False)}</a>'


def _badge(verdict: str) -> str:
    return f'<b class="verdict {verdict.replace(" ", "-")}">{verdict}</b>'


def _verdict(claim: Claim) -> str:
    """With any other reading that comes out differently."""
    dissent = f" <small>{claim.reading}. {_sentence(_dissent(claim))}.</small>"
    return _badge(claim.weakest.verdict) + dissent * bool(claim.dissent)


def verdict_table(claims: Sequence[Claim]) -> str:
    """In Markdown. Each claim links to its line in its chapter."""

    def row(claim: Claim) -> list[str]:
        e, link = claim.weakest, f"**{_link(claim)}**" if claim.is_headline else _link(claim)
        text = f"{link}<br><small>{_grounds(e)}.</small>"
        return [claim.id, text, _papers(e), _ours(e), _verdict(claim)]

    rows = list(map(row, _headlines_first(claims)))
    headings, sides = ["", "Claim", "Paper", "Ours", "Verdict"], ["left", "left", "right"]
    return tabulate(rows, headings, "pipe", disable_numparse=True, colalign=sides)


def say_verdicts[Run](claims: Callable[[Run], Sequence[Claim]], run: Run) -> None:
    """A chapter's own claims. They are not worth a long run that the chapter did not ask for."""
    try:
        with ledger.kept(only_reads=True):
            made = claims(run)
    except ledger.NotStored:
        say("The verdicts need runs that this page has not made. [Their page](claims.ipynb) does.")
        return
    for claim in made:
        lines = "".join(f"<li>{_line(*reading)}</li>" for reading in claim.readings.items())
        title = f"<p><b>{claim.id}. {escape(claim.text, False)}.</b></p>"
        say(f'<div class="claim" id="{claim.id}">{title}<ul>{lines}</ul></div>')


def _line(reading: str, evidence: Sequence[Evidence]) -> str:
    e = least_favourable(evidence)
    verdict = f"{_sentence(reading) or 'Verdict'}: {_badge(e.verdict)}."
    if e.ours is not None:
        paper = f", and the paper reports {_papers(e)}" * (e.paper is not None)
        verdict += f" We measure {_ours(e)}{paper}."
    which = f"The least favourable of {len(evidence)} comparisons: "
    which *= len(evidence) > 1 and e.ours is not None
    return f"{verdict}<br><small>{which}{_grounds(e)}.</small>"


def stands_at(claim: Claim, verdict: str, reading: str | None = None) -> Fact:
    """For a conclusion that rests on this verdict."""
    reading = claim.reading if reading is None else reading
    e = least_favourable(claim.readings[reading])
    return Fact(e.verdict == verdict, f"{claim.text} {reading}".strip() + f": {e.verdict}.")


def evidence_table(claims: Sequence[Claim]) -> Listing:
    """Every comparison behind the claims' verdicts, and the data that it was made on."""
    every = [(c.id, name, e) for c in claims for name, each in c.readings.items() for e in each]
    sources = list(dict.fromkeys(e.data for *_, e in every))
    notes = " ".join(f"({n}) {text.removesuffix('.')}." for n, text in enumerate(sources, 1))
    return Listing(
        "Every comparison. Spread is the standard deviation between seeds, where one is borrowed. "
        f"The last column refers to the notes, which say what it was measured on.{NOTES}{notes}",
        ["Claim", "Reading", "Comparison", "Paper", "Ours", "Spread", "Verdict", "Data"],
        [
            [
                *(claim, _sentence(reading), e.what, _papers(e), _ours(e)),
                "" if e.spread is None else f"{e.spread:.2f}",
                *(e.verdict, str(1 + sources.index(e.data))),
            ]
            for claim, reading, e in every
        ],
        "comparisons",
    )


def tally(claims: Sequence[Claim]) -> str:
    counts = Counter(claim.weakest.verdict for claim in claims)
    return ", ".join(
        f"{verdict} {counts[verdict]}" for verdict in VERDICTS[::-1] if counts[verdict]
    )


def show_findings(papers: dict[str, Sequence[Claim]], remark: str) -> None:
    """Each paper's headline claims, then its others, folded. The book's first page shows it too."""
    from IPython.display import display

    def listed(claims: Sequence[Claim]) -> str:
        return f"<ul>{''.join(f'<li>{_link(c)}: {_verdict(c)}</li>' for c in claims)}</ul>"

    def findings(paper: str, claims: Sequence[Claim]) -> str:
        main, rest = ([c for c in claims if c.is_headline == kind] for kind in (True, False))
        others = f"<details><summary>Its {len(rest)} other claims</summary>{listed(rest)}</details>"
        return f"<p><b>{escape(paper)}</b></p>{listed(main)}{others * bool(rest)}"

    summary = " ".join(f"{paper}: {tally(claims)}." for paper, claims in papers.items())
    html = as_plain_html("".join(findings(*each) for each in papers.items()) + caption_html(remark))
    glued = {"scrapbook": {"name": "findings", "mime_prefix": ""}}
    display({"text/html": html, "text/plain": summary}, raw=True, metadata=glued)
