"""The recorded study. No other rule reads results/reference/, and these run only when named."""

for name in ("reference", "record", "export_runs", "import_runs"):

    rule:
        name:
            name
        log:
            f".snakemake/log/{name}.log",
        localrule: True
        script:
            "../scripts/record.py"
