from robustlab.stage import Topic

TOPIC = Topic(
    "hashing",
    "Hashing",
    question="Can a neural hash be trusted?",
    summary="It shrugs off a crop, and falls to a gradient.",
)
