# snakemake --profile profiles/slurm
# A shard asks for memory and time from `limits`, and for as much again on each retry.
# Downloads and the analysis run on the submit host.
executor: slurm
jobs: 200
retries: 2
latency-wait: 60
