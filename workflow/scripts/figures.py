from pathlib import Path

from rave.study import figures
from rave.study.job import job
from rave.study.results import Results

with job(snakemake):
    figures.write(Results(Path(snakemake.params.folder)))
