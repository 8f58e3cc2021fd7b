from robustlab.stage import Topic

TOPIC = Topic(
    "boosting",
    "Boosting",
    question="Can a convex booster withstand label noise?",
    summary="A few flipped labels make boosting no better than guessing.",
)
