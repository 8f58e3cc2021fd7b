from robustlab.stage import Topic

TOPIC = Topic(
    "training",
    "Training",
    question="Can a network be trained to withstand attack?",
    summary="Train on the worst case, and see what it gains and what it costs.",
)
