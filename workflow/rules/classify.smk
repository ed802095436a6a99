from viscon.plan.cells import Cell, CellsPlan
from viscon.plan.code import code_digest

with planning():
    cells = CellsPlan(study, corpora, annotation, vision)

SAMPLING = {"seed": study.seed, "cut": study.config["cut"]}


rule sample_captions:
    input:
        corpora=lambda w: [corpus.captions(w.origin) for corpus in corpora.corpora],
    output:
        out=cells.captions("{origin}"),
        dropped=f"{study.dir}/captions/{{origin}}_repeats.parquet",
    log:
        f"{study.logs}/captions/{{origin}}.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 2
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.classify.pooling:pool_captions"),
    shell:
        RUN_STEP


rule sample_shares:
    input:
        captions=cells.captions(),
        labels=lambda w: annotation.labels(w.property),
    output:
        out=cells.shares("{property}"),
    log:
        f"{study.logs}/shares/{{property}}.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.classify.pooling:write_shares"),
    shell:
        RUN_STEP


rule sample_cell:
    input:
        shares=cells.shares("{property}"),
        indexes=vision.indexes,
        dropped=vision.dropped,
        groups=cells.groups,
    output:
        out=cells.sample("{language}", "{property}"),
        size=cells.sample_size("{language}", "{property}"),
    log:
        f"{study.logs}/samples/{{language}}/{{property}}.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.classify.samples:write_sample", lambda w: {"language": w.language, **SAMPLING}),
    shell:
        RUN_STEP


rule sample_sizes:
    input:
        shares=cells.shares("{property}"),
        indexes=vision.indexes,
        dropped=vision.dropped,
        groups=cells.groups,
    output:
        out=f"{study.dir}/sample_sizes/{{property}}.parquet",
    log:
        f"{study.logs}/sample_sizes/{{property}}.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step(
            "viscon.classify.samples:count_samples",
            {"indexed": [source.collection for source in corpora.pictures], **SAMPLING},
        ),
    shell:
        RUN_STEP


rule fit_cell:
    input:
        sample=cells.sample("{language}", "{property}"),
        features=lambda w: vision.features(w.encoder),
    output:
        out=cells.predictions(Cell("{encoder}", "{language}", "{property}")),
    log:
        f"{study.logs}/fits/{{encoder}}/{{language}}/{{property}}.log",
    conda:
        torch_env
    threads: lambda w: cells.fit_threads(cell_of(w))
    resources:
        **needs(
            mem_mb=lambda w: cells.fit_mem_mb(cell_of(w)),
            minutes=lambda w: cells.fit_minutes(cell_of(w)),
            gpu=lambda w: cells.is_large(cell_of(w)),
        ),
    params:
        **step(
            "viscon.classify.fit:fit_cell",
            {
                "svm": study.config["svm"],
                "solver": code_digest("viscon.classify.svm", Path(torch_env)),
                "device": study.device,
                "store": f"{SHARED}/fits",
            },
        ),
    shell:
        RUN_STEP
