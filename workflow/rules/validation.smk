from viscon.plan.validation import GoldPlan, SheetPlan, literal_cells

with planning():
    gold = GoldPlan(study, parsing, annotation)
    sheets = SheetPlan(study, corpora, annotation)


rule read_gold:
    input:
        source=lambda w: gold.files[w.gold].path,
    output:
        out=f"{gold.folder}/captions.parquet",
    log:
        f"{study.logs}/read_gold/{{gold}}-{{language}}.log",
    conda:
        conda_env("annotate")
    threads: 1
    resources:
        **needs(),
    params:
        **step("viscon.validation.gold_scores:gold_captions", gold.reading),
    shell:
        RUN_STEP


rule parse_gold:
    input:
        unpack(lambda w: parsing.inputs(w.language)),
        captions=f"{gold.folder}/captions.parquet",
    output:
        out=f"{gold.folder}/tokens-{{model}}.parquet",
    log:
        f"{study.logs}/parse_gold/{{gold}}-{{language}}-{{model}}.log",
    conda:
        lambda w: conda_env(parsing.step_for(w.language).env)
    threads: 1
    resources:
        **needs(mem_mb=6000, minutes=30, gpu=parsing.parser == "stanza"),
    params:
        **step(parsing.function, lambda w: parsing.shard_settings(w.language, w.model, "0", "1")),
    shell:
        RUN_STEP


rule annotate_gold:
    input:
        source=lambda w: gold.files[w.gold].path,
        tokens=gold.tokens,
    output:
        out=f"{gold.folder}/compared.parquet",
    log:
        f"{study.logs}/annotate_gold/{{gold}}-{{language}}.log",
    conda:
        conda_env("annotate")
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=10),
    params:
        **step(
            "viscon.validation.gold_scores:compare",
            gold.settings,
            depends=gold.depends,
            untracked=gold.untracked,
        ),
    shell:
        RUN_STEP


rule table_annotator_scores:
    input:
        comparisons=lambda w: gold.comparisons,
    output:
        scores=f"{study.dir}/annotator_scores.csv",
        errors=f"{study.dir}/annotator_errors.csv",
    log:
        f"{study.logs}/table_annotator_scores.log",
    conda:
        conda_env("annotate")
    threads: 1
    resources:
        **needs(),
    params:
        **step(
            "viscon.validation.gold_scores:write_scores",
            lambda w: {
                "unsupported": gold.unsupported,
                "seed": study.seed,
                "about": {"study": study.name, "corpora": list(gold.files), "synthetic": False},
            },
        ),
    shell:
        RUN_STEP


rule sample_validation_sheets:
    input:
        captions=sheets.captions,
        labels=sheets.labels,
    output:
        out=f"{study.dir}/validation_sheets.csv",
    log:
        f"{study.logs}/sample_validation_sheets.log",
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=1000 + sum(corpus.size for corpus in corpora.corpora) / 1000, minutes=10),
    params:
        **step("viscon.validation.sheet_export:export_sheets", sheets.settings | {"about": study.about}),
    shell:
        RUN_STEP


rule table_validation_scores:
    input:
        sheets=lambda w: sheets.returned(),
    output:
        scores=f"{study.dir}/validation_scores.csv",
        errors=f"{study.dir}/validation_errors.csv",
    log:
        f"{study.logs}/table_validation_scores.log",
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(),
    params:
        **step("viscon.validation.sheet_scores:score_sheets", {"folder": sheets.folder, "about": study.about}),
    shell:
        RUN_STEP


rule table_literal_rules:
    input:
        default=lambda w: [file for name in annotation.properties for file in annotation.labels(name, literal=False)],
        literal=lambda w: [file for name in annotation.properties for file in annotation.labels(name, literal=True)],
    output:
        out=f"{study.dir}/literal_rules.csv",
    log:
        f"{study.logs}/table_literal_rules.log",
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=2000),
    params:
        **step(
            "viscon.validation.literal_rules:count_differences",
            {"cells": literal_cells(corpora, annotation), "about": study.about},
        ),
    shell:
        RUN_STEP
