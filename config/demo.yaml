study: demo
description: >-
  A demo on a few programs written for this project, which stand in for the three datasets.
  It shows the workflow; its numbers say nothing about the paper.
limits:
  cpu_seconds: 5
shard_size: 6
corpora:
  securityeval:
    title: Demo stand-in for SecurityEval
    manifest: datasets/demo/python.csv
    folder: datasets/demo
  juliet:
    title: Demo stand-in for Juliet
    manifest: datasets/demo/pairs.csv
    folder: datasets/demo
  formai:
    title: Demo stand-in for FormAI
    manifest: datasets/demo/programs.csv
    folder: datasets/demo
# These have a longer limit of their own.
configurations:
  ablation-c-10s: {enabled: false}
  uniform-strong-10s: {enabled: false}
  uniform-shallow-10s: {enabled: false}
  recipe-10s: {enabled: false}
