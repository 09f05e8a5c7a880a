study: solvers
description: >-
  How much of FormAI's gap is the solver's, and how much the depth's? The first 100 programs of the
  paper's study, under the checks of uniform-strong, and under rave with each solver.
limits: {cpu_seconds: 10}
corpora:
  formai: {first: 100}

run:
  z3-1: formai
  z3-3: formai
  z3-10: formai
  z3-128: formai
  bitwuzla-1: formai
  bitwuzla-3: formai
  bitwuzla-10: formai
  bitwuzla-128: formai
  rave: formai
  rave-bitwuzla: formai
configurations:
  z3-1: {extends: uniform-strong, flags: {unwind: 1}}
  z3-3: {extends: uniform-strong, flags: {unwind: 3}}
  z3-10: {extends: uniform-strong, flags: {unwind: 10}}
  z3-128: {extends: uniform-strong, flags: {unwind: 128}}
  bitwuzla-1: {extends: z3-1, flags: {solver: bitwuzla}}
  bitwuzla-3: {extends: z3-3, flags: {solver: bitwuzla}}
  bitwuzla-10: {extends: z3-10, flags: {solver: bitwuzla}}
  bitwuzla-128: {extends: z3-128, flags: {solver: bitwuzla}}
  rave-bitwuzla: {extends: rave, flags: {solver: bitwuzla}}
compare_with: [rave, z3-10]
