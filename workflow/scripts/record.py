from rave.study import records, reference
from rave.study.job import job
from rave.study.plan import Plan

TARGETS = {
    "reference": reference.rebuild,
    "record": reference.record,
    "export_runs": records.export,
    "import_runs": records.import_,
}

with job(snakemake):
    print(TARGETS[snakemake.rule](Plan(snakemake.config)))
