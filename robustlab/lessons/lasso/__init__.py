from robustlab.stage import Topic

TOPIC = Topic(
    "lasso",
    "Lasso",
    question="Why is the Lasso a robust regression?",
    summary="Check the proof line by line, then break it.",
)
