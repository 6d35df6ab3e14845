"""The file that `save` writes: tensors in the safetensors format, and one JSON header.

Nothing in it is code, and none of it is a training row.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import safetensors
import safetensors.torch
import torch
from torch import Tensor

from pbcore.certificates.certificate import Certificate
from pbcore.training.arrays import bytes_of
from pbcore.training.atomic_save import write_atomically
from pbcore.version import __version__

FilePath: TypeAlias = str | os.PathLike[str]

FORMAT = 1


@dataclass(frozen=True)
class Contents:
    """What a file holds, or one part of it."""

    facts: dict[str, Any]
    tensors: Mapping[str, Tensor] = field(default_factory=dict)

    def with_part(self, name: str, part: "Contents") -> "Contents":
        nested = {f"{name}/{key}": tensor for key, tensor in part.tensors.items()}
        return Contents(self.facts | {name: part.facts}, {**self.tensors, **nested})

    def part(self, name: str) -> "Contents":
        prefix = f"{name}/"
        own = {k.removeprefix(prefix): t for k, t in self.tensors.items() if k.startswith(prefix)}
        return Contents(self.facts[name], own)

    def with_certificate(self, certificate: Certificate) -> "Contents":
        facts = {
            "certificate": certificate.to_json(),
            "holdout_bound": certificate.holdout_bound,
            "guessing_error": certificate.guessing_error,
        }
        return Contents(self.facts | facts, self.tensors)

    def certificate(self) -> Certificate:
        """The stored certificate. Files of release 1.1.0 lack some of its comparisons."""
        return replace(
            Certificate.from_json(self.facts["certificate"]),
            holdout_bound=self.facts.get("holdout_bound"),
            guessing_error=self.facts.get("guessing_error"),
        )


def _json_value(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    raise ValueError(
        f"A saved file holds labels that are text or numbers, got {value!r}. Convert them, and "
        "train again."
    )


def _checksum(facts: str, tensors: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256(facts.encode())
    for name in sorted(tensors):
        digest.update(name.encode() + bytes_of(tensors[name]))
    return digest.hexdigest()


def to_bytes(contents: Contents) -> bytes:
    facts = json.dumps(contents.facts, default=_json_value)
    tensors = {
        name: tensor.detach().cpu().clone(memory_format=torch.contiguous_format)
        for name, tensor in contents.tensors.items()
    }
    header = {"format": str(FORMAT), "version": __version__, "pbcore": facts}
    return safetensors.torch.save(tensors, header | {"sha256": _checksum(facts, tensors)})


def write(path: FilePath, contents: Contents) -> None:
    write_atomically(path, to_bytes(contents))


def read(path: FilePath) -> Contents:
    remedy = "Pass a file that a run's or a net's save() wrote."
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be a file's path, got {type(path).__name__}. {remedy}")
    try:
        # safetensors would call a folder "no such device", and wait for ever on a pipe.
        if not Path(path).is_file():
            raise ValueError(f"There is no file at {os.fspath(path)!r}. {remedy}")
        with safetensors.safe_open(os.fspath(path), "pt") as file:
            header, names = file.metadata() or {}, file.keys()
            # The copies stay as they are if the file is written again.
            tensors = {name: file.get_tensor(name).clone() for name in names}
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error}. {remedy}") from None
    except safetensors.SafetensorError as error:
        raise ValueError(f"{path} is not a whole pbcore file: {error}. {remedy}") from None
    if "pbcore" not in header:
        raise ValueError(f"{path} holds tensors, but pbcore did not save them. {remedy}")
    if header.get("format") != str(FORMAT):
        raise ValueError(
            f"{path} has format {header.get('format')}, and pbcore {__version__} reads format "
            f"{FORMAT}. Upgrade pbcore."
        )
    if header.get("sha256") != _checksum(header["pbcore"], tensors):
        raise ValueError(
            f"{path} has changed since it was saved, so its certificate need not hold. "
            "Save it again."
        )
    return Contents(json.loads(header["pbcore"]), tensors)
