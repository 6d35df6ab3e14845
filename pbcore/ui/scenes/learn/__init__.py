"""Learn: four lessons, one module each."""

from pbcore.ui.scene import Scene
from pbcore.ui.scenes.learn import alternatives, confidence, gibbs, kl
from pbcore.ui.settings.kinds import Values

_LESSONS = {"kl": kl, "gibbs": gibbs, "confidence": confidence, "alternatives": alternatives}


def scene(values: Values) -> Scene:
    lesson: Scene = _LESSONS[values["lesson"]].scene(values)
    return lesson
