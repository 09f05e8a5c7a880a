study: quick
description: A slice of the three real datasets under a short time limit. Not the full study.
limits:
  cpu_seconds: 3
shard_size: 4
# Manifests are ordered so that their first rows are spread evenly over the CWEs.
corpora:
  securityeval: {first: 16}
  juliet: {first: 28}
  formai: {first: 12}
# These have a longer limit of their own.
configurations:
  ablation-c-10s: {enabled: false}
  uniform-strong-10s: {enabled: false}
  uniform-shallow-10s: {enabled: false}
  recipe-10s: {enabled: false}
