"""The JSON that a certificate is stored as. Every format that a release wrote must keep opening."""

import json
import sys
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta

from pbcore.theory.catalogue import bounds_within, find_bound
from pbcore.theory.inputs import COMMON, LAM
from pbcore.theory.one_draw import DRAW_BOUNDS
from pbcore.theory.validation import MAX_COUNT
from pbcore.version import __version__

Scalar: TypeAlias = str | int | float | bool | None

_LARGEST = sys.float_info.max
_Rate = Annotated[float, Meta(ge=0, le=1)]
_Delta = Annotated[float, Meta(ge=sys.float_info.min, lt=1)]
_Size = Annotated[float, Meta(ge=0, le=_LARGEST)]
_Count = Annotated[int, Meta(ge=1, le=MAX_COUNT)]
_Whole = Annotated[int, Meta(ge=0, le=MAX_COUNT)]


class GibbsFormat(msgspec.Struct, tag_field="format", tag=1, forbid_unknown_fields=True):
    """The fields of a certificate on the Gibbs risk, in the order of its file."""

    delta: _Delta
    value: _Size
    bound: str
    empirical_risk: _Rate
    empirical_risk_upper: _Rate
    kl: _Size
    penalty: _Size
    n: _Count
    lam: Annotated[float, Meta(ge=sys.float_info.min, le=_LARGEST)] | None
    draws: _Whole
    evaluations: _Count
    delta_bound: _Delta
    delta_mc: _Rate
    seed: _Whole
    settings: dict[str, Scalar]
    version: str

    def __post_init__(self) -> None:
        bound = find_bound(self.bound)
        if bound not in bounds_within([*COMMON, LAM]):
            raise ValueError(
                f"bound must be one on the Gibbs risk that takes only r, KL, n, δ and λ, since a "
                f"certificate holds no other input, got {bound.id!r}"
            )
        if (self.lam is None) == (LAM in bound.inputs):
            needed = "a number" if self.lam is None else "null"
            raise ValueError(f"lam must be {needed} for {bound.id}, got {self.lam!r}")


class DrawFormat(GibbsFormat, tag=2):
    """Those of a certificate on one drawn net."""

    draws: Literal[0]
    covers: Literal["draw"]
    log_ratio: Annotated[float, Meta(ge=-_LARGEST, le=_LARGEST)]

    def __post_init__(self) -> None:
        if self.bound not in DRAW_BOUNDS:
            raise ValueError(f"bound must be {' or '.join(DRAW_BOUNDS)}, got {self.bound!r}")
        super().__post_init__()


def read_fields(text: str | bytes) -> dict[str, Any]:
    """The fields of a certificate's file by name, each of its type and inside its range."""
    remedy = "Pass the contents of a file that pbcore saved."
    try:
        # msgspec's own parser reads neither a byte-order mark nor UTF-16, which Windows writes.
        content = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"The certificate is not JSON: {error}. {remedy}") from None
    if not isinstance(content, dict) or type(content.get("format")) is not int:
        raise ValueError(f"This JSON is no certificate: it has no format number. {remedy}")
    if content["format"] not in (1, 2):
        raise ValueError(
            f"The certificate has format {content['format']}, and pbcore {__version__} reads "
            "formats 1 to 2. Upgrade pbcore."
        )
    try:
        return msgspec.structs.asdict(msgspec.convert(content, GibbsFormat | DrawFormat))
    except msgspec.ValidationError as error:
        fault = str(error).rstrip(".")
        raise ValueError(f"The certificate is damaged: {fault}. {remedy}") from None
