# What the paper publishes, and a few numbers that it implies. Rates run from 0 to 1.
# `measure` names a function in src/rave/study/paper/measures.py, and `where` gives its arguments.
# If our value differs, the audit gives `why`, or says that no cause is known. `shown_by` names
# functions in causes.py, which take the same arguments and add the run's own numbers.
- section: "4.2"
  claim: Budgets, of six, at which a uniform policy finds more on Juliet than risk tiers
  published: 0
  measure: budgets_lost
  where: {dataset: juliet, configuration: uniform-strong}
  why: >-
    Given enough time, more checks and depth for all samples find more than the flags of any tier.
    Given little, risk order begins with classes that are slow or yield nothing.
  shown_by: [worst_budget]
- section: "4.2"
  claim: The same on FormAI
  published: 0
  measure: budgets_lost
  where: {dataset: formai, configuration: uniform-shallow-10s}
  why: >-
    At depth 10 half of the runs time out, and at depth 1 hardly any. Our labels were made at depth
    1, which favours it. Against the deeper uniform policies alone, risk tiers do find more.
  shown_by: [worst_budget]
- section: "4.3"
  claim: A success with complete loops rules out a violation within the bound
  published: null
  not_testable: a theorem about ESBMC, which we assume when we say safe
- section: "5.1"
  claim: Computing the risk score costs next to nothing beside verification
  published: null
  not_testable: we read it from a table, and did not time that
- section: "5.2"
  claim: CWEs, of 14, that keep their tier under all weight sets
  published: 7
  measure: stable_cwes
  where: {cwes: 78 121 122 190 191 197 369 400 415 416 476 590 667 690}
  why: >-
    Probably other risk data. Our NVD extract is partial, the prevalence benchmarks lack most of
    these CWEs, and our copy of the paper lacks its table 1.
- section: "5.2"
  claim: CWEs whose tier falls below the baseline under other weights
  published: 0
  measure: downward_shifts
  where: {cwes: 78 121 122 190 191 197 369 400 415 416 476 590 667 690}
- section: "5.2"
  claim: CWEs whose tier differs between baseline and equal weights
  published: 0
  measure: shifts_under_equal
  where: {cwes: 78 121 122 190 191 197 369 400 415 416 476 590 667 690}
- section: "5.2"
  claim: CWE-122 rises above its assigned tier under baseline or equal weights (1 for yes)
  published: 1
  measure: risen_above_assigned
  where: {cwes: "122"}
  why: >-
    We assign CWE-122 to High, because it has flags of its own, so it cannot rise. Our copy of the
    paper lacks its assigned tiers.
- section: "5.2"
  claim: Other CWEs that rise above their assigned tier under those weights
  published: 0
  measure: risen_above_assigned
  where: {cwes: 78 121 190 191 197 369 400 415 416 476 590 667 690}
  why: >-
    CWE-416 scores High. We assign it to Medium, because the paper names no flags for it.
- section: "5.2"
  claim: FormAI DR under baseline weights
  published: 0.860
  measure: dr
  where: {dataset: formai, configuration: rave-baseline}
  why: &tiers >-
    With our risk data the formula does not give the tiers that we infer from the paper's text, and
    our rate is lower even with those.
  shown_by: [computed_tiers]
- section: "5.2"
  claim: FormAI F1 under baseline weights
  published: 0.909
  measure: f1
  where: {dataset: formai, configuration: rave-baseline}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: FormAI DR under equal weights
  published: 0.860
  measure: dr
  where: {dataset: formai, configuration: rave-equal}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: FormAI F1 under equal weights
  published: 0.909
  measure: f1
  where: {dataset: formai, configuration: rave-equal}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: FormAI DR under severity weights
  published: 0.860
  measure: dr
  where: {dataset: formai, configuration: rave-severity}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: FormAI F1 under severity weights
  published: 0.909
  measure: f1
  where: {dataset: formai, configuration: rave-severity}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: FormAI DR under exploit weights
  published: 0.860
  measure: dr
  where: {dataset: formai, configuration: rave-exploit}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: FormAI F1 under exploit weights
  published: 0.909
  measure: f1
  where: {dataset: formai, configuration: rave-exploit}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: Juliet DR under baseline weights
  published: 0.433
  measure: dr
  where: {dataset: juliet, configuration: rave-baseline}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: Juliet DR under equal weights
  published: 0.433
  measure: dr
  where: {dataset: juliet, configuration: rave-equal}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: Juliet DR under exploit weights
  published: 0.519
  measure: dr
  where: {dataset: juliet, configuration: rave-exploit}
  why: *tiers
  shown_by: [computed_tiers]
- section: "5.2"
  claim: FormAI DR under severity weights less that under baseline weights
  published: 0.0
  measure: gain_over
  where: {dataset: formai, configuration: rave-severity, others: rave-baseline}
  why: &moved >-
    Other weights move CWE-122 and CWE-590 to other tiers, which changes their runs.
- section: "5.2"
  claim: FormAI DR under exploit weights less that under baseline weights
  published: 0.0
  measure: gain_over
  where: {dataset: formai, configuration: rave-exploit, others: rave-baseline}
  why: *moved
- section: "5.2"
  claim: Juliet DR under baseline weights less that under severity weights
  published: 0.0
  measure: gain_over
  where: {dataset: juliet, configuration: rave-baseline, others: rave-severity}
  below: true
- section: "5.2"
  claim: Juliet DR under exploit weights less that under baseline weights
  published: 0.086
  measure: gain_over
  where: {dataset: juliet, configuration: rave-exploit, others: rave-baseline}
  why: >-
    Probably other risk data. Of our classes that gain from their flags, these weights raise only
    CWE-122 to High.
- section: "5.3"
  claim: Juliet DR of uniform on CWE-690, which forced allocation is said to hide
  published: 0.0
  measure: dr
  where: {dataset: juliet, configuration: uniform, cwe: CWE-690}
  why: >-
    ESBMC's flag for forced allocation does not cover realloc, and uniform finds those cases. The
    paper's section 8 also gives uniform true positives here.
- section: "5.3"
  claim: CWE-122 needs a depth of 25 rather than 10
  published: null
  not_testable: none of our configurations has bounds checks on at depth 10
- section: "6.1"
  claim: SecurityEval samples
  published: 130
  measure: drawn
  where: {dataset: securityeval}
- section: "6.1"
  claim: CWEs in SecurityEval
  published: 75
  measure: classes
  where: {dataset: securityeval}
- section: "6.1"
  claim: CWEs in the FormAI sample
  published: 5
  measure: classes
  where: {dataset: formai}
- section: "6.1"
  claim: CWEs in the Juliet sample
  published: 14
  measure: classes
  where: {dataset: juliet}
- section: "6.1"
  claim: FormAI programs drawn
  published: 580
  measure: drawn
  where: {dataset: formai}
  why: >-
    CWE-590 is too rare among the programs that we labelled to fill its class.
- section: "6.1"
  claim: FormAI programs kept
  published: 436
  measure: kept
  where: {dataset: formai}
  why: >-
    We draw only from programs that ESBMC could label, and count a later timeout as a miss.
  shown_by: [with_verdict]
- section: "6.1"
  claim: Juliet entries drawn
  published: 734
  measure: drawn
  where: {dataset: juliet}
- section: "6.1"
  claim: Juliet entries kept
  published: 618
  measure: kept
  where: {dataset: juliet}
  why: >-
    Probably another build of ESBMC, and other cases. Ours fails to parse only those that call
    popen.
- section: "8.1"
  claim: Juliet entries of CWE-667 excluded
  published: 36
  measure: excluded
  where: {dataset: juliet, cwe: CWE-667}
  why: >-
    Probably another build of ESBMC or of the cases. Ours parses them, together with Juliet's
    std_thread.c.
- section: "8.1"
  claim: The excluded entries do not bias the comparison
  published: null
  not_testable: the paper does not say which entries it excluded
- section: "7.1"
  claim: SecurityEval samples that Bandit flags
  published: 37
  measure: true_positives
  where: {dataset: securityeval, configuration: bandit}
  why: >-
    No cause is known. Bandit's version and the samples are the paper's.
- section: "7.1"
  claim: Bandit's DR on SecurityEval
  published: 0.285
  measure: dr
  same_samples: true
  where: {dataset: securityeval, configuration: bandit}
  why: >-
    No cause is known. The samples are the paper's, so there is no interval to allow for.
- section: "7.1"
  claim: Bandit's misses are flaws of several steps
  published: null
  not_testable: the paper does not say which are, and we have not classified them
- section: "7.1"
  claim: Bandit's false positives, by the dataset authors' labels
  published: 0
  measure: false_positives_by_authors
  where: {dataset: securityeval, configuration: bandit}
  why: >-
    The paper counts every sample as vulnerable, which rules out a false positive. The dataset's
    authors do not.
- section: "7.1"
  claim: ESBMC on SecurityEval, missing library
  published: 85
  measure: python_failure
  where: {dataset: securityeval, kind: missing library}
  why: &python >-
    Probably ESBMC's version, which is later than the paper's. The four classes are also our reading
    of its messages.
- section: "7.1"
  claim: ESBMC on SecurityEval, other front-end error
  published: 25
  measure: python_failure
  where: {dataset: securityeval, kind: other front-end error}
  why: *python
- section: "7.1"
  claim: ESBMC on SecurityEval, vacuous success
  published: 16
  measure: python_failure
  where: {dataset: securityeval, kind: vacuous success}
  why: *python
- section: "7.1"
  claim: ESBMC on SecurityEval, no output
  published: 4
  measure: python_failure
  where: {dataset: securityeval, kind: no output}
  why: *python
- section: "7.1"
  claim: DeVAIC finds more than general-purpose analysers
  published: null
  not_testable: neither the paper nor we ran it
- section: "7.2"
  claim: FormAI DR of rave
  published: 0.860
  measure: dr
  where: {dataset: formai, configuration: rave}
  why: &formai >-
    Nearly every miss is a run that did not finish, and the paper keeps only programs with a verdict.
    A shallower run or another solver finishes more often. Its programs and labels are not ours.
  shown_by: [misses, with_verdict]
- section: "7.2"
  claim: FormAI F1 of rave
  published: 0.909
  measure: f1
  where: {dataset: formai, configuration: rave}
  why: *formai
  shown_by: [misses, with_verdict]
- section: "7.2"
  claim: FormAI false positives of rave
  published: 0
  measure: false_positives
  where: {dataset: formai, configuration: rave}
- section: "7.2"
  claim: FormAI precision of rave, as its published DR and F1 imply
  published: 0.96
  measure: precision
  where: {dataset: formai, configuration: rave}
  why: >-
    The paper contradicts itself. It reports no false positive, as we do, which makes the precision
    1.
- section: "7.2"
  claim: FormAI DR of uniform
  published: 0.738
  measure: dr
  where: {dataset: formai, configuration: uniform}
  why: &weak >-
    As the paper describes it, uniform lacks the bounds checks, overflow checks and failing
    allocations that the labels were made with. How it could reach the published rate is not known.
  shown_by: [misses, with_verdict]
- section: "7.2"
  claim: FormAI F1 of uniform
  published: 0.834
  measure: f1
  where: {dataset: formai, configuration: uniform}
  why: *weak
  shown_by: [misses, with_verdict]
- section: "7.2"
  claim: FormAI false positives of uniform
  published: 0
  measure: false_positives
  where: {dataset: formai, configuration: uniform}
- section: "7.2"
  claim: FormAI precision of uniform, as its published DR and F1 imply
  published: 0.96
  measure: precision
  where: {dataset: formai, configuration: uniform}
- section: "7.2"
  claim: FormAI DR gain of rave over uniform
  published: 0.122
  measure: dr_gain
  where: {dataset: formai, configuration: rave}
  why: &room >-
    Our uniform finds far less than the published one, which leaves more to gain.
  shown_by: [baseline_misses]
- section: "7.2"
  claim: FormAI McNemar p value, rave against uniform
  published: 0.001
  measure: p_value
  where: {dataset: formai, configuration: rave}
  below: true
- section: "7.2"
  claim: FormAI flaws found only by rave
  published: 41
  measure: found_only_by
  where: {dataset: formai, configuration: rave}
  why: *room
  shown_by: [baseline_misses]
- section: "7.2"
  claim: FormAI flaws of CWE-476 found only by rave
  published: 14
  measure: found_only_by
  where: {dataset: formai, configuration: rave, cwe: CWE-476}
  why: *room
  shown_by: [baseline_misses]
- section: "7.2"
  claim: FormAI flaws of CWE-190 found only by rave
  published: 20
  measure: found_only_by
  where: {dataset: formai, configuration: rave, cwe: CWE-190}
  why: *room
  shown_by: [baseline_misses]
- section: "7.2"
  claim: FormAI flaws of CWE-191 found only by rave
  published: 7
  measure: found_only_by
  where: {dataset: formai, configuration: rave, cwe: CWE-191}
  why: *room
  shown_by: [baseline_misses]
- section: "7.3"
  claim: FormAI DR gain on CWE-190
  published: 0.321
  measure: dr_gain
  where: {dataset: formai, configuration: rave, cwe: CWE-190}
  why: *room
  shown_by: [baseline_misses]
- section: "7.3"
  claim: FormAI DR gain on CWE-476
  published: 0.334
  measure: dr_gain
  where: {dataset: formai, configuration: rave, cwe: CWE-476}
  why: *room
  shown_by: [baseline_misses]
- section: "7.3"
  claim: FormAI DR gain on CWE-122
  published: -0.132
  measure: dr_gain
  where: {dataset: formai, configuration: rave, cwe: CWE-122}
  why: >-
    The loss to timeouts is there too, but we also turn bounds checks on for this class, which the
    paper leaves open.
  shown_by: [gains_and_losses]
- section: "7.3"
  claim: FormAI timeouts on CWE-122 under uniform less those under rave
  published: 0
  measure: timeouts_avoided
  where: {dataset: formai, cwe: CWE-122}
  below: true
- section: "7.3"
  claim: FormAI classes that gain more than CWE-190 or CWE-476
  published: 0
  measure: greater_gains
  where: {dataset: formai, configuration: rave, than: CWE-190 CWE-476}
- section: "7.3"
  claim: Juliet DR of uniform on CWE-190
  published: 0.0
  measure: dr
  where: {dataset: juliet, configuration: uniform, cwe: CWE-190}
- section: "7.3"
  claim: Juliet DR of rave on CWE-190
  published: 1.0
  measure: dr
  where: {dataset: juliet, configuration: rave, cwe: CWE-190}
  why: &narrow >-
    ESBMC's overflow check misses unsigned values, and char or short arithmetic other than ++ and
    --. Some cases with int time out. The paper does not say which cases it drew.
  shown_by: [misses]
- section: "7.3"
  claim: Juliet DR gain on CWE-190
  published: 1.0
  measure: dr_gain
  where: {dataset: juliet, configuration: rave, cwe: CWE-190}
  why: *narrow
  shown_by: [misses]
- section: "7.3"
  claim: Juliet DR of uniform on CWE-191
  published: 0.0
  measure: dr
  where: {dataset: juliet, configuration: uniform, cwe: CWE-191}
- section: "7.3"
  claim: Juliet DR of rave on CWE-191
  published: 1.0
  measure: dr
  where: {dataset: juliet, configuration: rave, cwe: CWE-191}
  why: *narrow
  shown_by: [misses]
- section: "7.3"
  claim: Juliet DR gain on CWE-191
  published: 1.0
  measure: dr_gain
  where: {dataset: juliet, configuration: rave, cwe: CWE-191}
  why: *narrow
  shown_by: [misses]
- section: "7.3"
  claim: Juliet DR gain on CWE-197
  published: 0.363
  measure: dr_gain
  where: {dataset: juliet, configuration: rave, cwe: CWE-197}
  why: >-
    The paper does not name this class's flags. The overflow check is our guess, and it does not
    cover truncation.
  shown_by: [misses]
- section: "7.3"
  claim: Juliet precision of uniform on CWE-122
  published: 0.5
  measure: precision
  where: {dataset: juliet, configuration: uniform, cwe: CWE-122}
- section: "7.3"
  claim: Juliet precision of rave on CWE-122
  published: 1.0
  measure: precision
  where: {dataset: juliet, configuration: rave, cwe: CWE-122}
- section: "8"
  claim: Juliet false positives of CWE-122 that rave removes
  published: 26
  measure: false_positives_removed
  where: {dataset: juliet, cwe: CWE-122}
  why: &asserting >-
    Probably the published baseline counted cut-off loops as flaws, although the paper says that it
    did not. That fits only in part, because such a baseline beats our rave.
  shown_by: [asserting_alarms]
- section: "8"
  claim: Juliet DR gain on CWE-122, whose true positives are said not to change
  published: 0.0
  measure: dr_gain
  where: {dataset: juliet, configuration: rave, cwe: CWE-122}
  why: >-
    Our uniform has bounds checks off, so it finds none. Probably the published one counted cut-off
    loops as flaws.
  shown_by: [asserting_alarms]
- section: "7.3"
  claim: Juliet precision of uniform on CWE-690
  published: 0.5
  measure: precision
  where: {dataset: juliet, configuration: uniform, cwe: CWE-690}
  why: *asserting
  shown_by: [asserting_alarms]
- section: "7.3"
  claim: Juliet precision of rave on CWE-690
  published: 1.0
  measure: precision
  where: {dataset: juliet, configuration: rave, cwe: CWE-690}
- section: "8"
  claim: Juliet false positives of CWE-690 that rave removes
  published: 23
  measure: false_positives_removed
  where: {dataset: juliet, cwe: CWE-690}
  why: *asserting
  shown_by: [asserting_alarms]
- section: "8"
  claim: Juliet DR gain on CWE-690, whose true positives are said not to change
  published: 0.0
  measure: dr_gain
  where: {dataset: juliet, configuration: rave, cwe: CWE-690}
  why: >-
    Letting allocations fail reveals flaws that uniform cannot reach, as the paper's own section 5.3
    says.
  shown_by: [gains_and_losses]
- section: "8"
  claim: Juliet false positives that rave removes in all
  published: 49
  measure: false_positives_removed
  where: {dataset: juliet}
  why: *asserting
  shown_by: [asserting_alarms]
- section: "8.1"
  claim: Juliet DR gain on CWE-400, where the leak check is said to cause a regression
  published: 0.0
  measure: dr_gain
  where: {dataset: juliet, configuration: rave, cwe: CWE-400}
  below: true
  why: >-
    Our uniform finds none of these, so there is nothing to lose. Probably the published one counted
    cut-off loops as flaws.
  shown_by: [asserting_finds]
- section: "7.3"
  claim: Juliet DR of uniform on CWE-78, which is called undetectable
  published: 0.0
  measure: dr
  where: {dataset: juliet, configuration: uniform, cwe: CWE-78}
- section: "7.4"
  claim: Juliet DR of rave
  published: 0.573
  measure: dr
  where: {dataset: juliet, configuration: rave}
  why: >-
    In part, rave finds less of CWE-190, 191 and 197 than published. Five of the 14 CWEs are our
    choice, and no cause is known for the rest.
  shown_by: [misses]
- section: "9"
  claim: Juliet F1 of rave
  published: 0.614
  measure: f1
  where: {dataset: juliet, configuration: rave}
- section: "9"
  claim: Juliet precision of rave, as its published DR and F1 imply
  published: 0.66
  measure: precision
  where: {dataset: juliet, configuration: rave}
- section: "7.4"
  claim: Juliet DR of uniform
  published: 0.408
  measure: dr
  where: {dataset: juliet, configuration: uniform}
  why: *asserting
  shown_by: [asserting_alarms]
- section: "7.4"
  claim: The same figure against uniform-asserting, which counts cut-off loops as flaws
  published: 0.408
  measure: dr
  where: {dataset: juliet, configuration: uniform-asserting}
  why: >-
    No cause is known. The published rate lies between those of uniform and uniform-asserting, and
    the paper's cases are not known.
- section: "7.4"
  claim: Juliet DR of the best ablation
  published: 0.385
  measure: best_dr
  where: {dataset: juliet, configuration: ablation-a, others: ablation-b ablation-c}
- section: "7.4"
  claim: Juliet DR of ablation-a
  published: 0.307
  measure: dr
  where: {dataset: juliet, configuration: ablation-a}
- section: "7.4"
  claim: Juliet lead of rave over the best ablation
  published: 0.188
  measure: gain_over
  where: {dataset: juliet, configuration: rave, others: ablation-a ablation-b ablation-c}
  why: >-
    Our ablations score about as published, and our rave lower. Giving every sample the overflow
    check and failing allocations loses no flaw. What rave gains on CWE-122, with bounds checks that
    we chose, that ablation gains on CWE-369, a class that we chose.
  shown_by: [lead_on_named_classes]
- section: "8"
  claim: Juliet DR with flags by CWE alone less that with the risk score too, said to be a loss
  published: 0.0
  measure: gain_over
  where: {dataset: juliet, configuration: rave, others: rave-baseline}
  below: true
  why: >-
    Choosing flags needs the CWE, not its score. With our risk data, the score only denies classes
    their flags, or skips them.
- section: "7.4"
  claim: Juliet DR gain of ablation-a over uniform, which is said to be a loss
  published: -0.101
  measure: dr_gain
  where: {dataset: juliet, configuration: ablation-a}
  why: *asserting
  shown_by: [asserting_alarms]
- section: "9"
  claim: Juliet DR gain of the best ablation over uniform, which is said to be a loss
  published: -0.023
  measure: best_gain
  where: {dataset: juliet, configuration: ablation-a, others: ablation-b ablation-c}
  why: *asserting
  shown_by: [asserting_alarms]
- section: "9"
  claim: Juliet DR of uniform-strong less that of rave, which is said to beat any uniform strategy
  published: 0.0
  measure: gain_over
  where: {dataset: juliet, configuration: uniform-strong, others: rave}
  below: true
  why: >-
    As we read them, none of the paper's ablations has bounds checks on, or a depth above 25.
    uniform-strong has both.
- section: "9"
  claim: Juliet DR gain of rave over uniform
  published: 0.165
  measure: dr_gain
  where: {dataset: juliet, configuration: rave}
- section: "9"
  claim: Juliet flaws found only by rave
  published: 104
  measure: found_only_by
  where: {dataset: juliet, configuration: rave}
  why: >-
    In part, rave finds less of CWE-190, 191 and 197 than published. No cause is known for the rest.
- section: "9"
  claim: Juliet flaws found only by uniform, as the gains and the net change imply
  published: 53
  measure: lost_by
  where: {dataset: juliet, configuration: rave}
  why: *asserting
  shown_by: [asserting_finds]
- section: "7.5"
  claim: Juliet files timed
  published: 387
  not_testable: the paper does not say which files it timed
- section: "7.5"
  claim: Of those, files in the 13 tiered CWEs
  published: 339
  not_testable: the paper does not say which files it timed
- section: "7.5"
  claim: High-tier files
  published: 90
  not_testable: the paper's tier has other members
- section: "7.5"
  claim: Mean seconds in the High tier
  published: 0.5
  not_testable: the paper's tier has other members
- section: "7.5"
  claim: Timeouts in the High tier
  published: 0
  not_testable: the paper's tier has other members
- section: "7.5"
  claim: Mean seconds on CWE-400
  published: 29.7
  measure: mean_seconds
  where: {dataset: juliet, cwe: CWE-400}
  why: >-
    Probably the published runs had unwinding assertions on.
  shown_by: [asserting_time]
- section: "7.5"
  claim: Mean seconds on the slowest other Medium-tier CWE
  published: 0.5
  measure: slowest_other_medium
  where: {dataset: juliet, but: CWE-400}
  below: true
  why: >-
    The slowest is CWE-369, which is our choice. The paper does not name all of its classes.
- section: "7.5"
  claim: Mean seconds in the Low tier
  published: 25.23
  not_testable: the paper's tier has other members
- section: "7.5"
  claim: Share of timeouts in the Low tier
  published: 0.413
  not_testable: the paper's tier has other members
- section: "7.5"
  claim: Mean seconds on CWE-78
  published: 48.12
  measure: mean_seconds
  where: {dataset: juliet, cwe: CWE-78}
- section: "7.5"
  claim: Median seconds on CWE-78
  published: 60
  measure: median_seconds
  where: {dataset: juliet, cwe: CWE-78}
- section: "7.5"
  claim: Mean seconds in the High tier less those in the Low tier
  published: 0
  below: true
  not_testable: the paper's tiers have other members
