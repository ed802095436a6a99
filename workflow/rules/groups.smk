rule read_scenes:
    input:
        sources=lambda w: corpora.corpus(w.key).sources,
        picture_names=lambda w: corpora.corpus(w.key).picture_names,
    output:
        out=f"{SHARED}/corpora/{{key}}/scenes.parquet",
    log:
        "logs/shared/scenes/{key}.log",
    wildcard_constraints:
        key="[^/]+",
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=lambda w: 500 + corpora.corpus(w.key).size / 400, minutes=10),
    params:
        **step(
            "viscon.corpora.scenes:read_scenes",
            lambda w: corpora.corpus(w.key).settings(),
            depends=lambda w: corpora.corpus(w.key).code,
        ),
    shell:
        RUN_STEP


rule read_near_copies:
    input:
        indexes=vision.indexes,
    output:
        out=f"{study.dir}/pictures/near_copies.parquet",
    log:
        f"{study.logs}/near_copies.log",
    conda:
        conda_env("tables")
    threads: 8 if cells.size >= 10_000 else 1
    resources:
        **needs(mem_mb=2000 + cells.size / 60, minutes=10 + cells.size / 2000),
    params:
        **step("viscon.groups.steps:find_near_copies", {"cache": CACHE}),
    shell:
        RUN_STEP


rule sample_groups:
    input:
        captions=cells.captions(),
        dropped=vision.dropped,
        near_copies=[rules.read_near_copies.output.out] if cells.finds_near_copies else [],
        scenes=cells.scenes,
    output:
        out=cells.groups,
    log:
        f"{study.logs}/groups.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.groups.steps:write_groups", {"seed": study.seed}),
    shell:
        RUN_STEP


rule table_picture_groups:
    input:
        groups=cells.groups,
    output:
        out=reported("picture_groups", "csv", "Tables"),
    log:
        f"{study.logs}/picture_groups.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(),
    params:
        **step("viscon.groups.steps:list_groups", {"about": study.about}),
    shell:
        RUN_STEP
