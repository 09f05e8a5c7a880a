# Snakemake reads this on its own.
# After `kill -9` the same command must go on. Every output is written by an atomic rename, so
# neither a stale lock nor a job marked incomplete needs anyone's attention.
nolock: true
rerun-incomplete: true
scheduler: greedy
quiet: [reason, host]
