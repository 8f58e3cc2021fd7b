from robustlab.stage import Topic

TOPIC = Topic(
    "attacks",
    "Attacks",
    question="How small a change fools a neural network?",
    summary="Drag ε and watch FGSM and PGD flip a prediction.",
)
