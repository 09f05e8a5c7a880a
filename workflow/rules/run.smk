"""The analysers' runs, a shard of samples at a time."""


def shard_of(wildcards):
    return plan.views[wildcards.view].shard(wildcards.dataset, int(wildcards.shard))


rule run_shard:
    input:
        rules.fetch.output[0],
        rules.check_tools.output,
    output:
        f"{plan.folder}/shards/{{view}}/{{dataset}}/{{shard}}.jsonl.gz",
    log:
        f"{plan.folder}/logs/{{view}}/{{dataset}}-{{shard}}.log",
    resources:
        mem_mb=lambda wildcards, attempt: plan.megabytes(attempt),
        runtime=lambda wildcards, attempt: plan.minutes(shard_of(wildcards), attempt),
    params:
        shard=shard_of,
        fingerprint=lambda wildcards: plan.fingerprint(shard_of(wildcards)),
    message:
        "Running shard {wildcards.shard} of {wildcards.dataset}"
    script:
        "../scripts/run_shard.py"
