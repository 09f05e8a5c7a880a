from pathlib import Path

from rave.study import page, tables
from rave.study.job import job
from rave.study.results import Results

with job(snakemake):
    results = Results(Path(snakemake.params.folder))
    page.write(results, tables.write(results))
