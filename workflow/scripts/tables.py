from pathlib import Path

from rave.study import tables
from rave.study.job import job
from rave.study.results import Results

with job(snakemake):
    tables.write(Results(Path(snakemake.params.folder)))
