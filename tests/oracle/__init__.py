"""An oracle for the C checker that shares nothing with it: gcc's sanitisers on generated programs.

    PYTHONPATH=tests python -m oracle --first 0 --count 1000 --jobs 2 --keep disagreements

`generator` makes a program from a seed, `native` builds and runs it, and `judge` compares that
with the checker's report. Half of the programs also meet the hostile `world`. The programs run
natively, so use only ones that you can trust.
"""
