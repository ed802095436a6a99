from viscon.plan.report import TEXTS, ReportPlan

with planning():
    page = ReportPlan(study, corpora, annotation, cells, analysis)


rule report_examples:
    input:
        unpack(lambda w: analysis.case_inputs(w.property)),
        predictions=lambda w: page.example_predictions(w.property),
    output:
        cases=f"{study.dir}/cases/examples/{{property}}.parquet",
    log:
        f"{study.logs}/examples/{{property}}.log",
    localrule: True
    conda:
        conda_env("tables")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.examples:write_examples"),
    shell:
        RUN_STEP


rule report_page:
    input:
        sources=page.sources,
        indexes=vision.indexes,
    output:
        out=f"{study.dir}/report.html",
    log:
        f"{study.logs}/report.log",
    localrule: True
    conda:
        conda_env("analysis")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step(
            "viscon.analysis.report.page:write_report", page.settings(), depends=page.texts, untracked={"texts": TEXTS}
        ),
    shell:
        RUN_STEP
