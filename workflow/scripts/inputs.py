from rave.study import inputs
from rave.study.config import Config
from rave.study.job import job

with job(snakemake):
    print(getattr(inputs, snakemake.rule)(Config(snakemake.config), snakemake.threads))
