"""Trains Stanza's own tokenizer, tagger and parser, very small, on the sentences below."""

import hashlib
import json
from itertools import product

# word/UPOS/XPOS/head/relation
_SUBJECTS = ["A/DET/DT/2/det dog/NOUN/NN", "The/DET/DT/2/det girl/NOUN/NN", "A/DET/DT/2/det man/NOUN/NN"]
_PREDICATES = [
    "/3/nsubj sleeps/VERB/VBZ/0/root ./PUNCT/./3/punct",
    "/3/nsubj holds/VERB/VBZ/0/root a/DET/DT/5/det ball/NOUN/NN/3/obj ./PUNCT/./3/punct",
    "/4/nsubj:pass is/AUX/VBZ/4/aux:pass chased/VERB/VBN/0/root ./PUNCT/./4/punct",
    "/0/root in/ADP/IN/4/case snow/NOUN/NN/2/nmod ./PUNCT/./2/punct",
]
SENTENCES = [[word.split("/") for word in (a + b).split()] for a, b in product(_SUBJECTS, _PREDICATES)]
TEXTS = [" ".join(word[0] for word in words).replace(" .", ".") for words in SENTENCES]
_SMALL = (
    "--hidden_dim 32 --deep_biaff_hidden_dim 16 --word_emb_dim 16 --tag_emb_dim 8 --num_layers 1 --word_cutoff 1 "
    "--no_char --no_pretrain --dropout 0 --word_dropout 0 --optim adam --no_second_optim --lr 0.02 "
    "--max_steps 60 --eval_interval 60"
)


def train(folder):
    """Make `folder` a resources folder whose default English package is the tiny models."""
    from stanza.models import parser, tagger, tokenizer

    treebank, text, labels = (folder / name for name in ("train.conllu", "train.txt", "train.labels"))
    folder.mkdir(parents=True, exist_ok=True)
    treebank.write_text("".join(map(_conllu, SENTENCES)))
    text.write_text("\n\n".join(TEXTS))
    labels.write_text("\n\n".join(map(_token_ends, TEXTS)))

    def run(trainer, processor, options, *files):
        place = ["--save_dir", folder / "en" / processor, "--save_name", "tiny.pt"]
        trainer.main([*f"--lang en --shorthand en_tiny --cpu {options}".split(), *map(str, [*place, *files])])

    files = ["--txt_file", text, "--label_file", labels, "--dev_txt_file", text, "--dev_label_file", labels]
    (folder / "mwt.json").write_text("[]")
    files += ["--mwt_json_file", folder / "mwt.json"]
    run(
        tokenizer,
        "tokenize",
        "--emb_dim 8 --hidden_dim 8 --steps 60 --batch_size 8 --lr0 0.03 --unit_dropout 0",
        *files,
    )
    files = ["--train_file", treebank, "--eval_file", treebank]
    run(tagger, "pos", f"{_SMALL} --composite_deep_biaff_hidden_dim 8 --fix_eval_interval", *files)
    run(parser, "depparse", f"{_SMALL} --no_checkpoint", *files)
    _lemmatizer(folder, treebank)

    processors = ("tokenize", "pos", "lemma", "depparse")
    digests = {name: hashlib.md5((folder / "en" / name / "tiny.pt").read_bytes()).hexdigest() for name in processors}
    english = {name: {"tiny": {"md5": digest}} for name, digest in digests.items()}
    english |= {"lang_name": "English", "packages": {"default": dict.fromkeys(processors, "tiny")}}
    (folder / "resources.json").write_text(json.dumps({"en": english}))
    return folder


def _lemmatizer(folder, treebank):
    from stanza.models import lemmatizer

    files = ["--train_file", treebank, "--eval_file", treebank, "--output_file", folder / "lemmas.conllu"]
    place = ["--save_dir", folder / "en" / "lemma", "--save_name", "tiny.pt"]
    lemmatizer.main(["--shorthand", "en_tiny", "--cpu", "--dict_only", *map(str, [*place, *files])])


def _conllu(words):
    lines = [
        f"{id}\t{text}\t{'be' if text == 'is' else text.lower()}\t{upos}\t{xpos}\t_\t{head}\t{deprel}\t_\t_\n"
        for id, (text, upos, xpos, head, deprel) in enumerate(words, 1)
    ]
    return "".join(lines) + "\n"


def _token_ends(text):
    """Per character: 1 ends a word and 2 a sentence."""
    return "".join("1" if following in " ." else "0" for following in text[1:]) + "2"
