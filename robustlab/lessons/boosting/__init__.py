from robustlab.stage import Topic

TOPIC = Topic(
    "boosting",
    "Boosting",
    question="Can a convex booster stand label noise?",
    summary="A few flipped labels swing the boundary to a coin toss.",
)
