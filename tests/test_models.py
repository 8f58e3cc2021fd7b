import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file

from robustlab import InputError, attacks, models, training
from robustlab.models import datasets, digits, weights


@pytest.mark.parametrize(
    ("name", "goal"), [("mnist", 0.99), ("mnist-robust", 0.985), ("mnist-surrogate", 0.985)]
)
def test_a_shipped_network_is_as_accurate_as_its_record_says(name, goal):
    accuracy = training.accuracy(models.load(name), *digits.data("test"))
    assert accuracy >= goal
    assert accuracy == pytest.approx(models.record(name)["clean"], abs=2e-4)


def test_the_quick_first_layer_is_the_same_convolution():
    x, layer = digits.data("test", slice(8))[0], models.load("mnist")[0]
    assert torch.allclose(layer(x), torch.conv2d(x, layer.weight, layer.bias, stride=2, padding=1), atol=1e-5)


def test_each_caller_gets_a_model_of_their_own():
    models.load("mnist")[0].weight.zero_()
    assert models.load("mnist")[0].weight.any() and models.shared("mnist")[0].weight.any()


def test_training_learns_and_depends_on_its_seed_alone():
    state, recipe = torch.get_rng_state(), training.Recipe(batches=40, eps=0.02, attack_steps=1)
    first, second = training.train(recipe), training.train(recipe)
    assert torch.equal(first[0].weight, second[0].weight) and torch.equal(torch.get_rng_state(), state)
    assert training.accuracy(first, *digits.data("test", slice(200))) > 0.75


def test_resnet_is_torchvisions_and_eps_is_in_plain_pixels(resnet_weights):
    from torchvision.models import resnet18
    from torchvision.transforms.functional import normalize

    x = torch.tensor(np.array(Image.open(datasets.PHOTOS / "espresso.png").convert("RGB")))
    x = x.permute(2, 0, 1)[None] / 255
    stock, ours = resnet18().eval(), models.load("resnet18", folder=resnet_weights.parent)
    stock.load_state_dict(load_file(resnet_weights))
    assert torch.allclose(
        ours(x), stock(normalize(x, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])), atol=1e-3
    )
    y = ours(x).argmax(1)
    assert models.class_names("resnet18")[y] == "espresso"
    result = attacks.pgd(ours, x, y, 4 / 255, steps=5)
    assert float(result.perturbation.abs().max()) == pytest.approx(4 / 255, rel=1e-4)
    assert ours(result.adversarial).argmax(1) != y


def test_missing_or_damaged_weights_are_explained(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no model"):
        models.load("vgg")
    with pytest.raises(InputError, match="folder has no"):
        models.load("resnet18", folder=tmp_path)
    (tmp_path / weights.FILE).write_bytes(b"not weights")
    with pytest.raises(InputError, match="damaged"):
        models.load("resnet18", folder=tmp_path)


@pytest.mark.parametrize("shape", [(1, 3, 224, 224), (1, 3, 75, 130), (2, 3, 64, 64)])
def test_the_quick_resnet_has_the_plain_ones_logits_and_gradient(shape, resnet_weights):
    x = torch.rand(shape, generator=torch.Generator().manual_seed(0))
    quick, plain = models.quick("resnet18"), models.shared("resnet18")
    assert torch.allclose(quick(x), plain(x), atol=1e-4)
    ours, theirs = (attacks.gradient(lambda x, net=net: net(x)[:, 3], x) for net in (quick, plain))
    assert (ours - theirs).norm() < 0.01 * theirs.norm()  # Rounding may flip a ReLU.
