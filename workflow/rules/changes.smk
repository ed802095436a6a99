from viscon.plan.snapshots import Snapshot

snapshot = Snapshot(study)


rule snapshot:
    input:
        files=snapshot.current_files,
    log:
        f"{study.logs}/snapshot.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.changes:take_snapshot", {"folder": snapshot.folder}),
    shell:
        RUN_STEP


rule table_changed_labels:
    input:
        old=lambda w: snapshot.kept_captions(),
        new=f"{study.dir}/captions.parquet",
    output:
        out=f"{study.dir}/changed_labels.csv",
    log:
        f"{study.logs}/changed_labels.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.changes:changed_labels", {"about": study.about}),
    shell:
        RUN_STEP


rule table_changed_cells:
    input:
        unpack(lambda w: snapshot.table_pairs()),
    output:
        out=f"{study.dir}/changed_cells.csv",
    log:
        f"{study.logs}/changed_cells.log",
    localrule: True
    conda:
        conda_env("tables")
    resources:
        **needs(mem_mb=cells.tabular_mem_mb),
    params:
        **step("viscon.analysis.changes:moved_cells", {"about": study.about}),
    shell:
        RUN_STEP


rule changes:
    input:
        "results/changed_labels.csv",
        "results/changed_cells.csv",
