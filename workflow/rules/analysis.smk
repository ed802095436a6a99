from viscon.core.locations import RESOURCES
from viscon.plan.analysis import AnalysisPlan

with planning():
    analysis = AnalysisPlan(study, corpora, annotation, vision, cells)

ABOUT = {"about": study.about}
SEEDED = {"seed": study.seed, **ABOUT}
PRINTED = RESOURCES / "printed.csv"


rule table_1:
    input:
        read=[corpus.captions(origin) for corpus in corpora.corpora for origin in ("original", "translated")],
        kept=cells.captions(),
    output:
        out=reported("table1", "csv", "Tables"),
    log:
        f"{study.logs}/table1.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.corpus_sizes:write_table1", ABOUT),
    shell:
        RUN_STEP


rule table_1_layout:
    input:
        table=f"{study.dir}/table1.csv",
    output:
        md=f"{study.dir}/table1.md",
        tex=f"{study.dir}/table1.tex",
    log:
        f"{study.logs}/table1_layout.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(),
    params:
        **step("viscon.analysis.corpus_tables:lay_out_table1", ABOUT),
    shell:
        RUN_STEP


rule table_6:
    input:
        shares=analysis.shares(["num"]),
    output:
        out=reported("table6", "csv", "Tables"),
    log:
        f"{study.logs}/table6.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.agreement:write_agreement", {"properties": ["num"], **SEEDED}),
    shell:
        RUN_STEP


rule table_6_layout:
    input:
        table=f"{study.dir}/table6.csv",
    output:
        md=f"{study.dir}/table6.md",
        tex=f"{study.dir}/table6.tex",
    log:
        f"{study.logs}/table6_layout.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(),
    params:
        **step("viscon.analysis.corpus_tables:lay_out_table6", ABOUT),
    shell:
        RUN_STEP


rule table_agreement:
    input:
        shares=analysis.shares(annotation.properties),
    output:
        out=reported("agreement", "csv", "Tables"),
    log:
        f"{study.logs}/agreement.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.agreement:write_agreement", {"properties": annotation.properties, **SEEDED}),
    shell:
        RUN_STEP


rule table_reliability:
    input:
        shares=analysis.shares(annotation.properties),
    output:
        out=reported("reliability", "csv", "Tables"),
    log:
        f"{study.logs}/reliability.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.reliability:write_reliability", {"properties": annotation.properties, **SEEDED}),
    shell:
        RUN_STEP


rule table_figure3:
    input:
        **analysis.box_inputs("figure3"),
    output:
        out=f"{study.dir}/figure3.csv",
    log:
        f"{study.logs}/figure3.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.objects:write_figure3", analysis.figure_settings("figure3") | ABOUT),
    shell:
        RUN_STEP


rule table_figure4:
    input:
        **analysis.box_inputs("figure4"),
    output:
        out=f"{study.dir}/figure4.csv",
    log:
        f"{study.logs}/figure4.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.objects:write_figure4", analysis.figure_settings("figure4") | SEEDED),
    shell:
        RUN_STEP


rule table_figure11:
    input:
        originals=cells.captions(),
        translations=cells.captions("translated"),
        shares=analysis.shares(analysis.translated),
        labels=list(analysis.translation_labels()),
    output:
        out=f"{study.dir}/figure11.csv",
    log:
        f"{study.logs}/figure11.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step(
            "viscon.analysis.translation:write_figure11",
            {
                "properties": analysis.translated,
                "label_properties": list(analysis.translation_labels().values()),
                **SEEDED,
            },
        ),
    shell:
        RUN_STEP


rule table_numeral_set:
    input:
        **analysis.case_inputs("num"),
        shares=cells.shares("num"),
    output:
        csv=f"{study.dir}/numerals_{{kind}}.csv",
        cases=f"{study.dir}/cases/numerals_{{kind}}.parquet",
    log:
        f"{study.logs}/numerals_{{kind}}.log",
    wildcard_constraints:
        kind="always|never|disagree",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.numeral_sets:write_set", lambda w: {"kind": w.kind, **SEEDED}),
    shell:
        RUN_STEP


rule table_passive_pairs:
    input:
        **analysis.case_inputs("pass"),
        shares=cells.shares("pass"),
        features=analysis.features,
    output:
        csv=f"{study.dir}/passive_pairs.csv",
        cases=f"{study.dir}/cases/passive_pairs.parquet",
    log:
        f"{study.logs}/passive_pairs.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step(
            "viscon.analysis.passive_pairs:write_pairs",
            {"encoder": analysis.encoder if analysis.features else None, **ABOUT},
        ),
    shell:
        RUN_STEP


rule table_comparison:
    input:
        tables=list(analysis.compared_outputs().values()),
        shares=analysis.shares(analysis.partial_properties),
        lost_pictures=vision.dropped,
    output:
        out=reported("comparison", "csv", "Tables"),
    log:
        f"{study.logs}/comparison.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(),
    params:
        **step(
            "viscon.analysis.comparison:write_comparison",
            analysis.comparison_settings(),
            depends=[PRINTED],
            untracked={"printed": PRINTED},
        ),
    shell:
        RUN_STEP


include: "figures.smk"
