"""What tests that run on every bound need to know of the further measured inputs."""

from pbcore.theory.bounds import Predictor
from pbcore.theory.catalogue import BOUNDS

ON_GIBBS = {name: bound for name, bound in BOUNDS.items() if bound.covers is Predictor.GIBBS}


def measured(risk):
    """A variance, a tandem risk and a disagreement that can occur with this training error."""
    spread = risk * (1 - risk)
    return {"variance": spread / 4, "tandem_risk": risk - spread / 2, "disagreement": spread}
