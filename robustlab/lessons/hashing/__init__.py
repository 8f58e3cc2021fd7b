from robustlab.stage import Topic

TOPIC = Topic(
    "hashing",
    "Hashing",
    question="Can a neural hash be trusted?",
    summary="It survives a crop, but not a gradient attack.",
)
