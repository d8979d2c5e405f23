"""What a caption must say of the systems and the data behind it."""

from collections.abc import Iterable, Sequence

from wordorder.experiments.report.notes import NOTES
from wordorder.experiments.runs.constants import REVISIONS
from wordorder.experiments.runs.experiment import Experiment
from wordorder.experiments.runs.models import GPT2, SMOLLM2
from wordorder.experiments.runs.profiles import Profile
from wordorder.experiments.runs.systems import System
from wordorder.lm.bert_pointer.settings import BertPointerSettings
from wordorder.lm.transformer.seq2seq_settings import Seq2SeqSettings

PTB = "The paper's figures are on other sentences, from the Penn Treebank."
TINY = "These models are tiny and barely trained: no test of the papers."
HUB_NAMES = {m.label: m.repository for m in (GPT2, SMOLLM2)}
HUB_NAMES |= {"BART": Seq2SeqSettings.base, "English": BertPointerSettings.base}
HUB_NAMES |= {"Multilingual": Profile.multilingual.base}


def bleu_caption(experiment: Experiment, split: str, systems: Sequence[System], paper: bool) -> str:
    caption = f"BLEU on {experiment.describe(split)}, with a 95% interval under each score."
    return " ".join([caption, *[PTB] * paper, stand_ins(experiment, systems)])


def stand_ins(experiment: Experiment, systems: Iterable[System]) -> str:
    """What a caption's notes must say about the programs and the data behind these systems."""
    names, remarks = " ".join(system.name for system in systems), []
    if "ZGen" in names:
        why_not = "ZGen is not run, as this corpus has no dependency trees."
        remarks += ["ZGen is our re-implementation." if experiment.corpus.syntax else why_not]
    if "+GW" in names:
        remarks += [experiment.extra_text.description]
    if used := [
        f"{name}@{REVISIONS[name][:7]}" for label, name in HUB_NAMES.items() if label in names
    ]:
        remarks += [f"From the Hugging Face Hub: {', '.join(used)}."]
    return NOTES + " ".join(remarks)


def on_sample(experiment: Experiment) -> str:
    return ", on a sample" * bool(experiment.profile.sentences)


def if_tiny(experiment: Experiment) -> str:
    return f"{TINY} " * experiment.profile.is_tiny
