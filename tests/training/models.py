"""Small models, and the settings that certify them quickly."""

from torch import nn

QUICK = {"prior_std": 0.3, "steps": 30, "learning_rate": 0.2, "draws": 4000, "progress": False}


class Custom(nn.Module):
    """Layers, and any function of them as the forward pass."""

    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)

    def forward(self, x):
        return self.function(x, *self.layers)


def dense(features=2):
    return nn.Sequential(nn.Linear(features, 8), nn.Tanh(), nn.Linear(8, 2))


def answers(model, x):
    scores = model(x).reshape(len(x), -1)
    return (scores[:, 0] > 0).long() if scores.shape[1] == 1 else scores.argmax(1)
