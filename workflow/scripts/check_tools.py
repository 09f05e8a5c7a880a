import json
from pathlib import Path

from rave.study.job import job
from rave.study.provenance import check_tools

with job(snakemake):
    Path(snakemake.output[0]).write_text(json.dumps(check_tools(snakemake.params.view)))
