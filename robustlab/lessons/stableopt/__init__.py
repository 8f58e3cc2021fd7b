from robustlab.stage import Topic

TOPIC = Topic(
    "stableopt",
    "StableOpt",
    question="How do you find a peak that survives a nudge?",
    summary="Robust Bayesian optimisation, one decision at a time.",
)
