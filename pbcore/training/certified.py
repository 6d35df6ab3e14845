"""What the results of both engines can do."""

from abc import ABC, abstractmethod
from typing import Any

from numpy.typing import ArrayLike, NDArray
from torch import nn

from pbcore.certificates.certificate import Certificate
from pbcore.training import files
from pbcore.training.drawn import DrawnNet, net_contents


class Certified(ABC):
    """A posterior that can be certified: from `train`, `certify_model` or `load`."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{self!r}\n{self.certify()}"

    @abstractmethod
    def certify(self) -> Certificate:
        """A bound on the Gibbs risk: the error of a net drawn afresh for each prediction."""

    @property
    def certificate(self) -> Certificate:
        """The same as `certify()`."""
        return self.certify()

    @abstractmethod
    def certify_draw(self) -> DrawnNet:
        """One drawn net, with a certificate for that very net. Asking again gives the same one."""

    @abstractmethod
    def sample(self, seed: int) -> nn.Module:
        """A net drawn from the posterior. The certificate bounds only their average error."""

    @abstractmethod
    def mean(self) -> nn.Module:
        """The net of mean weights. Only the certificate's `mean_bound`, if any, covers it."""

    @abstractmethod
    def gibbs_risk(self, x: ArrayLike, y: ArrayLike, /) -> float:
        """The error on these rows of a net drawn afresh for each: what `certify` bounds."""

    @abstractmethod
    def predict(
        self, x: ArrayLike, *, seed: int | None = None, accept_unfamiliar: bool = False
    ) -> NDArray[Any]:
        """Each row's label from a net drawn afresh for it: the predictor that `certify` covers.

        So the labels are random. A `seed` repeats them, for tests: a deployment that reuses one is
        not covered. For one fixed function, use `certify_draw`.

        A data frame with other column names is refused. `accept_unfamiliar` takes it by position.
        """

    def holdout_bound(self) -> float | None:
        """Clopper and Pearson's bound for a learned prior's mean net, on the certifying rows.

        It is about another classifier than the certificate is, and spends a whole δ of its own.
        None unless a prior has been learned.
        """
        return self.certify().holdout_bound

    @abstractmethod
    def _contents(self) -> files.Contents:
        """The posterior, as a file holds it."""

    def save(self, path: files.FilePath) -> None:
        """Write the posterior, its drawn net and both certificates to a file, for `pbcore.load`."""
        contents = self._contents().with_certificate(self.certify())
        files.write(path, contents.with_part("draw", net_contents(self.certify_draw())))
