"""The paper's study: datasets, runs, statistics, tables, figures and the claims audit."""
