from viscon.plan.analysis import SHEETS


rule figure_3:
    input:
        table=f"{study.dir}/figure3.csv",
    output:
        **figure_files("figure3"),
    log:
        f"{study.logs}/figure3_drawing.log",
    localrule: True
    conda:
        conda_env("analysis")
    threads: 1
    resources:
        **needs(),
    params:
        **step(
            "viscon.analysis.figures.classes:plot",
            {key: study.config["figure3"][key] for key in ("min_instances", "min_images")} | ABOUT,
        ),
    shell:
        RUN_STEP


rule figure_4:
    input:
        table=f"{study.dir}/figure4.csv",
    output:
        **figure_files("figure4"),
    log:
        f"{study.logs}/figure4_drawing.log",
    localrule: True
    conda:
        conda_env("analysis")
    threads: 1
    resources:
        **needs(),
    params:
        **step("viscon.analysis.figures.counts:plot", {"min_images": study.config["figure4"]["min_images"], **ABOUT}),
    shell:
        RUN_STEP


rule figure_11:
    input:
        table=f"{study.dir}/figure11.csv",
    output:
        **figure_files("figure11"),
    log:
        f"{study.logs}/figure11_drawing.log",
    localrule: True
    conda:
        conda_env("analysis")
    threads: 1
    resources:
        **needs(),
    params:
        **step("viscon.analysis.figures.translation:plot", ABOUT),
    shell:
        RUN_STEP


rule figure_sheet:
    input:
        cases=f"{study.dir}/cases/{{sheet}}.parquet",
        indexes=vision.indexes,
    output:
        pdf=report(f"{study.dir}/{{sheet}}.pdf", caption="../report/sheet.rst", category="Contact sheets"),
        png=f"{study.dir}/{{sheet}}.png",
    log:
        f"{study.logs}/{{sheet}}_drawing.log",
    wildcard_constraints:
        sheet="|".join(SHEETS),
    localrule: True
    conda:
        conda_env("analysis")
    threads: 1
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.figures.sheets:write_sheet", lambda w: SHEETS[w.sheet] | ABOUT),
    shell:
        RUN_STEP


for statistic in ("significance", "transfer", "learning_curves"):

    rule:
        name:
            f"figure_{statistic}"
        input:
            table=inference.tables[statistic],
        output:
            **figure_files(statistic),
        log:
            f"{study.logs}/{statistic}_drawing.log",
        localrule: True
        conda:
            conda_env("analysis")
        threads: 1
        resources:
            **needs(),
        params:
            **step(f"viscon.analysis.figures.{statistic}:plot", ABOUT),
        shell:
            RUN_STEP
