study.describe([corpus.name for corpus in corpora.corpora], any(corpus.synthetic for corpus in corpora.corpora))


rule fetch_demo:
    output:
        captions=f"{SHARED}/demo/captions.tsv",
        pictures=directory(f"{SHARED}/demo/pictures"),
        instances=f"{SHARED}/demo/instances.json",
    log:
        "logs/shared/demo.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(),
    params:
        **step("viscon.demo.corpus:write_demo"),
    shell:
        RUN_STEP
