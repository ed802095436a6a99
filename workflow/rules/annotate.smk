from viscon.plan.annotation import LABELS_PATH, AnnotationPlan

with planning():
    annotation = AnnotationPlan(study, corpora, parsing)


rule annotate_corpus:
    input:
        captions=lambda w: corpora.corpus(w.corpus).captions(w.origin),
        tokens=lambda w: (
            parsing.tokens(corpora.corpus(w.corpus), w.origin, w.language) if annotation.job(w).method.parse else []
        ),
    output:
        out=LABELS_PATH,
    log:
        "logs/shared/labels/{corpus}/{origin}/{language}/{property}/{variant}.log",
    wildcard_constraints:
        corpus="[^/]+",
        variant="[0-9a-f]{8}",
    conda:
        conda_env("annotate")
    threads: 1
    resources:
        **needs(
            mem_mb=lambda w: 1000 + corpora.corpus(w.corpus).size / 500,
            minutes=lambda w: 2 + corpora.corpus(w.corpus).size / 50_000,
        ),
    params:
        **step(
            "viscon.annotate.labelling:label_captions",
            lambda w: annotation.job(w).settings,
            depends=lambda w: annotation.job(w).depends,
            untracked=lambda w: annotation.job(w).untracked,
        ),
    shell:
        RUN_STEP
