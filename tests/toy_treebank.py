"""Folders shaped like Treebank-3 and like the authors' own, made from NLTK's sample."""

from wordorder.corpora.nltk_data import read_package
from wordorder.corpora.treebanks.brackets import read_brackets
from wordorder.corpora.treebanks.trees import collapsed
from wordorder.text.bags import line_of, words_of


def write_treebank(root, sentences=8, longest=16):
    """Each of the 25 sections gets one file of short sentences."""
    trees = (t for text in read_package("treebank").values() for t in read_brackets(text.decode()))
    short = (tree for tree in trees if len(tree.leaves()) <= longest)
    for section in range(25):
        path = root / "treebank_3/parsed/mrg/wsj" / f"{section:02}" / f"wsj_{section:02}01.mrg"
        path.parent.mkdir(parents=True)
        path.write_text("".join(f"\n( {next(short).pformat(40)} )" for _ in range(sentences)))
    return root


def zgen_text(trees):
    def form(item):
        return f"__{'_'.join(words_of([item]))}__" if len(item) > 1 else item[0]

    rows = (zip(map(form, t.items), t.tags, t.heads, strict=True) for t in trees)
    return "".join("".join(f"{f}\t{t}\t{h}\tDEP\n" for f, t, h in each) + "\n" for each in rows)


def write_prepared(root, corpus):
    for folder in ("zgen_data_gold", "zgen_data", "zgen_data_nonpsyms"):
        (root / folder).mkdir(parents=True)
    for split in ("train", "valid", "test"):
        sentences, trees = corpus.sentences(split, "bnps"), corpus.syntax.trees(split)
        files = {
            f"zgen_data_gold/{split}_words_ref_npsyms.txt": [line_of(s) for s in sentences],
            f"zgen_data_gold/{split}_words_ref.txt": [" ".join(words_of(s)) for s in sentences],
        }
        for name, lines in files.items():
            (root / name).write_text("".join(f"{line} \n" for line in lines))
        (root / f"zgen_data_nonpsyms/{split}_ref.txt").write_text(zgen_text(trees))
        (root / f"zgen_data/{split}_ref.txt").write_text(
            zgen_text(map(collapsed, trees, sentences))
        )
    return root
