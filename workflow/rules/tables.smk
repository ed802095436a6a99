TABLE_SETTINGS = {"supported": cells.supported, "about": study.about}


rule table_2:
    input:
        captions=cells.captions(),
        shares=[cells.shares(name) for name in annotation.properties],
    output:
        **table_files(2),
    log:
        f"{study.logs}/table2.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.tables:table2", TABLE_SETTINGS),
    shell:
        RUN_STEP


rule table_3:
    input:
        captions=cells.captions(),
        sizes=[f"{study.dir}/sample_sizes/{name}.parquet" for name in annotation.properties],
    output:
        **table_files(3),
    log:
        f"{study.logs}/table3.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.tables:table3", TABLE_SETTINGS),
    shell:
        RUN_STEP


rule table_4:
    input:
        captions=cells.captions(),
        predictions=cells.all_predictions(cells.multilingual),
    output:
        **table_files(4),
    log:
        f"{study.logs}/table4.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.tables:accuracy_table", TABLE_SETTINGS | cells.table_settings(multilingual=True)),
    shell:
        RUN_STEP


rule table_5:
    input:
        captions=cells.captions(),
        predictions=cells.all_predictions(cells.monolingual),
    output:
        **table_files(5),
    log:
        f"{study.logs}/table5.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.tables:accuracy_table", TABLE_SETTINGS | cells.table_settings(multilingual=False)),
    shell:
        RUN_STEP


rule table_captions:
    input:
        captions=cells.captions(),
        labels=[path for name in annotation.properties for path in annotation.labels(name)],
    output:
        out=f"{study.dir}/captions.parquet",
    log:
        f"{study.logs}/captions.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step(
            "viscon.analysis.captions:labelled_captions",
            {
                "label_counts": {name: len(annotation.labels(name)) for name in annotation.properties},
                "about": study.about,
            },
        ),
    shell:
        RUN_STEP


rule table_dropped:
    input:
        dropped=[
            *(corpus.dropped for corpus in corpora.corpora),
            f"{study.dir}/captions/original_repeats.parquet",
            *vision.dropped,
        ],
    output:
        out=f"{study.dir}/dropped.csv",
    log:
        f"{study.logs}/dropped.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.dropped:list_dropped", {"about": study.about}),
    shell:
        RUN_STEP
