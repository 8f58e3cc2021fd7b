import copy
import gc
import math
import subprocess
import sys
import weakref
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from torch import nn

import robustlab
from robustlab import InputError, attacks, lasso, models, regression, show
from robustlab.files.batches import as_batch
from robustlab.lessons import catalogue
from robustlab.models import digits
from robustlab.publish import prepared

PIXELS = np.random.default_rng(0).integers(0, 256, (6, 32, 32, 3), dtype=np.uint8)
X = digits.as_input(PIXELS)
MEAN, STD = (0.5, 0.4, 0.3), (0.2, 0.25, 0.3)


def cifar(classes=4):
    """In training mode, as a student leaves it."""
    with torch.random.fork_rng():
        torch.manual_seed(0)
        layers = nn.Conv2d(3, 6, 3, 2), nn.BatchNorm2d(6), nn.ReLU(inplace=True), nn.Dropout(), nn.Flatten()
        return nn.Sequential(*layers, nn.Linear(6 * 15 * 15, classes))


class Published(nn.Module):
    """Shaped like a model from timm or Hugging Face."""

    def __init__(self, **attributes):
        super().__init__()
        self.net = cifar(12).eval()
        vars(self).update(attributes)

    def forward(self, x):
        return self.net(x)


def test_show_needs_no_streamlit_and_importing_robustlab_loads_nothing():
    script = """
import sys, robustlab
assert "numpy" not in sys.modules
assert "srcdoc" in robustlab.show("gan?view=why")._repr_html_()
assert not {"streamlit", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_numbers_are_those_of_the_public_attack_and_the_page_is_saved(tmp_path):
    shown = show("http://localhost:8501/attacks?view=drag&digit=2&eps=0.1")
    model, (x, y) = models.load("mnist"), digits.data("test", slice(2, 3))
    p = model(attacks.fgsm(model, x, y, 0.1).adversarial).softmax(1)[0, y]
    assert shown.numbers.loc[0.1, "p(y)"] == pytest.approx(float(p), abs=1e-4)
    assert "The idea" in shown.save(tmp_path / "page.html").read_text("utf-8")
    assert len(shown._repr_html_()) < 2.5e6


def test_our_network_brought_as_ones_own_gives_the_same_numbers():
    x, y = digits.data("test", slice(5))
    model = models.load("mnist")
    with torch.inference_mode():
        brought = show("attacks?index=3&attack=pgd", model=model, images=x, labels=y)
        assert len(show("attacks?view=gradient", model=model).numbers) == 12
    pd.testing.assert_frame_equal(brought.numbers, show("attacks?digit=3&attack=pgd").numbers)


@pytest.mark.parametrize("link", ["drag&norm=l2", "steps", "gradient", "rotation&steps=2"])
def test_a_model_is_left_as_it_was_and_is_not_kept(link):
    net = cifar().double()
    before = copy.deepcopy(net.state_dict())
    shown = show(f"attacks?view={link}", model=net, images=X, classes=["cat", "dog", "ship", "frog"])
    assert shown.numbers.sentence.str.contains("cat|dog|ship|frog").any()
    assert all(layer.training for layer in net.modules()) and net[2].inplace
    assert all(weight.requires_grad and weight.grad is None for weight in net.parameters())
    torch.testing.assert_close(net.state_dict(), before, rtol=0, atol=0)
    held = weakref.ref(net)
    del net
    gc.collect()
    assert held() is None


def linear_case():
    """A linear model that loses these four images at ε = 1.5, 3, 6 and 30, in 255ths."""
    net = nn.Sequential(nn.Flatten(), nn.Linear(12, 2, bias=False))
    net[1].weight.data = torch.tensor([[0.0] * 12, [1.0] * 12])
    x = (0.5 + torch.tensor([1.5, 3, 6, 30]) / 255).view(4, 1, 1, 1).expand(4, 3, 2, 2)
    return {"model": net, "images": x, "labels": [1] * 4, "normalize": (0.5, 0.25)}


@pytest.mark.parametrize(
    ("link", "columns"),
    [
        ("attacks?view=accuracy", ["fgsm", "pgd", "worst"]),
        ("defences?view=break", ["pgd", "worst"]),
        ("defences?view=between", ["Your model, proven", "Your model, attacked"]),
    ],
)
def test_attacks_and_proofs_find_a_linear_models_true_accuracy(link, columns):
    numbers = show(link, **linear_case()).numbers
    for column in columns:
        assert numbers.loc[[k / 255 for k in (1, 2, 4, 8, 16)], column].tolist() == [1, 0.75, 0.5, 0.25, 0.25]


def test_queries_alone_fool_a_model_that_returns_named_logits():
    case = linear_case()
    net = case.pop("model")
    numbers = show("defences?view=blind", model=lambda x: SimpleNamespace(logits=net(x)), **case).numbers
    assert numbers.margin.iloc[0] > 0 > numbers.margin.iloc[-1]


def test_eps_suits_the_images():
    assert show("attacks", model=cifar(), images=X).numbers.index.max() == 16 / 255
    grey = nn.Sequential(nn.Flatten(), nn.Linear(8 * 6, 2))
    assert show("attacks", model=grey, images=X[:, 0, :8, :6]).numbers.index.max() == 0.4


def test_tensors_arrays_and_pil_images_are_one_batch():
    for images in (
        PIXELS,
        X,
        X.double().numpy(),
        list(X),
        [*map(Image.fromarray, PIXELS)],
        torch.tensor(PIXELS),
    ):
        np.testing.assert_allclose(as_batch(images), X, atol=1e-7)
    for image in PIXELS[0], X[0], Image.fromarray(PIXELS[0]).convert("RGBA"):
        np.testing.assert_allclose(as_batch(image), X[:1], atol=1e-7)
    for grey in (
        PIXELS[..., 0],
        X[:, :1],
        [Image.fromarray(each[..., 0].astype(np.uint16) * 257) for each in PIXELS],
    ):
        np.testing.assert_allclose(as_batch(grey), X[:, :1], atol=1e-7)


def test_published_models_get_normalised_pixels_and_keep_their_class_names():
    normalised = (X[:1] - torch.tensor(MEAN)[:, None, None]) / torch.tensor(STD)[:, None, None]
    p = cifar(12).eval()(normalised).softmax(1).detach()
    timm = Published(pretrained_cfg={"mean": MEAN, "std": STD, "num_classes": 12}, num_classes=12)
    hub = Published(name_or_path="a/b", config=SimpleNamespace(id2label={k: f"kind {k}" for k in range(12)}))
    with pytest.raises(InputError, match="normalize=processor"):
        show("attacks", model=hub, images=X)
    for model, more in (timm, {}), (hub, {"normalize": SimpleNamespace(image_mean=MEAN, image_std=STD)}):
        clean = show("attacks", model=model, images=X, **more).numbers.iloc[0]
        assert clean["p(y)"] == pytest.approx(float(p.max()), rel=1e-4)
    assert clean["answer"] == f"kind {p.argmax()}"


def test_a_loss_joins_ours_under_its_name_even_if_that_is_one_of_ours():
    def huber(t):
        return t**2

    numbers = show("losses", loss=huber).numbers
    assert numbers["own huber: error"].tolist() == pytest.approx(numbers["squared: error"].tolist(), rel=1e-4)
    assert numbers["huber: error"].equals(show("losses").numbers["huber: error"])


def test_a_table_is_fitted_as_the_public_functions_fit_it():
    data = lasso.diabetes()
    table = pd.DataFrame({0: data.X[:, 0], "who": "a", "bmi": data.X[:, 2], "y": data.y})
    table.loc[0, "bmi"] = np.nan
    fit = regression.fit(data.X[1:, [0, 2]], data.y[1:], "huber")
    assert show("losses", data=table).numbers.loc[0, "huber: coefficient of bmi"] == pytest.approx(
        fit.coef[1]
    )
    assert b"441 rows used" in show("lasso?view=path", data=table).saved.sweep.head


def test_a_transform_races_as_the_same_one_of_ours_does():
    numbers = show("gan?view=race", transform=lambda a: math.log(a)).numbers
    assert numbers["own quality"].equals(numbers["log quality"])
    assert b"not symmetric" in show("gan?view=theorem&f=formula&formula=a").saved.sweep.head


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("a-0.5", "never reverses"),
        ("log(a)", "where D < 0.3"),
        ("a^2", "between 0.7 and 1"),
        ("-a", "every D"),
    ],
)
def test_the_sentence_says_where_a_formulas_feedback_reverses(formula, said):
    assert show(f"gan?view=why&f=formula&formula={formula}").numbers.sentence[0.3].endswith(f"{said}.")


def test_a_function_of_one_or_two_arguments_is_optimised():
    typed = show("stableopt?view=drag&function=formula&formula=-(x-4)^2").numbers
    assert typed.equals(show("stableopt?view=drag", function=lambda x: -((x - 4) ** 2)).numbers)
    assert typed.loc[1, ["robust optimum", "its worst case"]].tolist() == pytest.approx([4, -1])
    assert show("stableopt?rounds=5", function=lambda x, y: x * y).saved.view.key == "plane"


def test_each_formula_names_its_own_sweep_before_and_after_it_is_computed():
    view = catalogue.lesson("losses").view("outlier")
    a, again, b = (view.settings({"redescending": "formula", "formula": f}) for f in ("t^2", "t^2", "t^4"))
    view.scene(a)
    assert (
        prepared.identity(view.scene, a)
        == prepared.identity(view.scene, again)
        != prepared.identity(view.scene, b)
    )


@pytest.mark.parametrize(
    ("link", "things", "message"),
    [
        ("gans", {}, "Choose from attacks"),
        ("gan?view=wy", {}, "no view “wy”"),
        ("gan?view=why&skew=7", {}, "skew cannot be “7”"),
        ("gan?view=mnist", {"transform": abs}, "Try view=race, why, theorem"),
        ("gan?f=tanh", {"transform": abs}, "no view of /gan draws this transform="),
        ("gan", {"flip": 0.2}, "Settings go in the link"),
        ("gan?view=why", {"transform": lambda a: np.log(0.5 - a)}, "At a = 0.5, f is infinite"),
        ("stableopt", {"function": lambda x: np.sqrt(5 - x)}, "At x = 5.05, f is not a number"),
        ("stableopt?function=formula&formula=exp(x^2)", {}, "Scale it"),
        ("losses", {"loss": "tukey"}, "name it in the link"),
        ("losses", {"data": [1, 2]}, "DataFrame"),
        ("attacks", {"labels": [1]}, "goes with model="),
        ("attacks", {"model": cifar(), "images": 2 * X - 1}, "normalize="),
        ("attacks", {"model": cifar(), "images": [X[0], X[1, :, :9]]}, "Image 1 has the shape"),
        ("attacks", {"model": cifar(), "images": X[..., :20]}, "cannot take"),
        ("attacks", {"model": cifar(), "images": X, "labels": [0]}, "1 labels for 6"),
        ("attacks", {"model": cifar(), "images": X[0], "labels": 4}, "from 0 to 3"),
        ("attacks", {"model": cifar(), "images": X, "classes": ["a"]}, "has 4 classes"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_its_cause(link, things, message):
    with pytest.raises(InputError, match=message):
        robustlab.show(link, **things)
