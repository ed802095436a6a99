include: "workflow/Snakefile"


workflow.default_target = "all"  # an included file's is forgotten
