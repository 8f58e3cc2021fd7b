from robustlab.stage import Topic

TOPIC = Topic(
    "defences",
    "Defences",
    question="Is this defence real?",
    summary="Break defences that only look strong, then prove that no attack exists.",
)
