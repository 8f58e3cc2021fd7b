from robustlab.stage import Topic

TOPIC = Topic(
    "gan",
    "GANs",
    question="Can a GAN learn from a discriminator that lies?",
    summary="Race the standard GAN against symmetric ones, live.",
)
