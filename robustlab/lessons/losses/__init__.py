from robustlab.stage import Topic

TOPIC = Topic(
    "losses",
    "Losses",
    question="Which loss survives bad data?",
    summary="Squared, absolute and Huber fits as the share of outliers grows.",
)
