"""Each view of the lesson on hashing as a script."""

from robustlab.lessons.attacks.scripts import IMPORTS, pixels, radius
from robustlab.lessons.attacks.subject import Source
from robustlab.lessons.hashing import attack as attacking
from robustlab.lessons.hashing import edit as editing
from robustlab.stage import Controls
from robustlab.stage.scripts import Code, fill

__all__ = ["IMPORTS", "SCRIPTS"]


def network(source: Source) -> Code:
    return fill("network = hashing.load($kind)", kind="photos" if source.is_photo else "digits")


def edit(s: editing.Settings, strength: float, c: Controls) -> Code:
    return fill(
        """
        $network
        $pixels
        edited = hashing.EDITS[$edit](pixels, strength=$strength)

        hashes = {
            "MD5": [hashing.md5(pixels), hashing.md5(edited)],
            "Neural hash": hashing.bits(network, np.stack([pixels, edited])),
        }
        for name, (before, after) in hashes.items():
            print(f"{name}: {(before != after).sum()} of {len(before)} bits change")
        """,
        network=network(s.source),
        pixels=pixels(s.source, c),
        edit=s.edit,
        strength=strength,
    )


def threshold(source: Source, bits: float, _: Controls) -> Code:
    photos = """
        paths = [datasets.PHOTOS / f"{name}.png" for name in datasets.photo_credits()]
        pictures = np.stack([framing.read(path.read_bytes()) for path in paths])
        """
    return fill(
        """
        $network
        $pictures
        apart = survey.distances(network, pictures)
        unrelated = apart.pop("unrelated")
        edited = np.concatenate(list(apart.values()))

        threshold = $bits
        print(f"Within {threshold} bits: {(edited <= threshold).mean():.1%} of the edited copies")
        print(f"and {(unrelated <= threshold).mean():.1%} of {len(unrelated)} unrelated pairs")
        """,
        network=network(source),
        pictures=fill(photos if source.is_photo else 'pictures = datasets.mnist("test")[0][:300]'),
        bits=bits,
    )


def attack(s: attacking.Settings, eps: float, c: Controls) -> Code:
    code = "$other\ncode = hashing.bits(network, other[None])[0]  # The hash to copy."
    return fill(
        """
        $network
        $pixels
        $code

        eps = $eps
        run = hashing.$way(network, digits.as_input(pixels[None]), code, eps, steps=$steps)
        saved = (255 * attacks.last(run)).round() / 255  # A file holds 8 bits for each value.
        found = (network(saved)[0] > 0).numpy()
        print(f"At eps = {eps:.4g}, {(found != code).sum()} of {len(code)} bits differ")
        """,
        network=network(s.source),
        pixels=pixels(s.source, c),
        code=fill(code, other=pixels(s.other, c, "other"))
        if s.other
        else Code("code = hashing.bits(network, pixels[None])[0]  # The hash to get away from."),
        eps=radius(eps, s.source),
        way=Code("towards" if s.other else "away"),
        steps=s.steps,
    )


SCRIPTS = {"edit": edit, "threshold": threshold, "evade": attack, "collide": attack}
