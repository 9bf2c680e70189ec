"""A sample's label matters only under `using`. One from the call's own seed may take another name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from pairc.assign.lock.meaning import sample_name

_MOST_RENAMINGS = 720
"""All those of six samples. The first keeps the order of the names."""


def lost_labels(algorithm: str, old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Those that no other name stands in for."""
    own = _own(algorithm, old)
    derived = [label for label in old if label not in own and label not in new]
    has_fewer = len(_own(algorithm, new)) < len(own)
    return derived + (_unmatched(algorithm, old, new) if has_fewer else [])


def renamings(algorithm: str, old: Sequence[str], new: Sequence[str]) -> Iterator[dict[str, str]]:
    """The ways to give the names that are gone to the labels that are new."""
    gone = sorted(_surplus(algorithm, old, new).elements())
    added = sorted(_unmatched(algorithm, new, old), key=sample_name)
    for labels in islice(permutations(added, len(gone)), _MOST_RENAMINGS if gone else 0):
        yield dict(zip(labels, gone, strict=True))


def _own(algorithm: str, labels: Sequence[str]) -> list[str]:
    return [label for label in labels if label.startswith(f"{algorithm}/")]


def _surplus(algorithm: str, these: Sequence[str], others: Sequence[str]) -> Counter[str]:
    """Of names. The calls on the way to a sample are named after locals, and do not count."""
    mine, theirs = (Counter(map(sample_name, _own(algorithm, labels))) for labels in (these, others))
    return mine - theirs


def _unmatched(algorithm: str, these: Sequence[str], others: Sequence[str]) -> list[str]:
    surplus = _surplus(algorithm, these, others)
    return [
        label for label in _own(algorithm, these) if label not in others and sample_name(label) in surplus
    ]
