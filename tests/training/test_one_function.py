"""The function that runs is the one that was certified, in any mode and after any loading."""

import numpy as np
import pytest
import scipy.sparse
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

import pbcore
from pbcore import certify_model, load
from tests.training.models import QUICK, Custom, dense

FEW = QUICK | {"steps": 10, "draws": 100}


class Transformer(nn.Module):
    """Token 0 is padding. Its mean includes the padded places."""

    def __init__(self, heads=4):
        super().__init__()
        self.embedding = nn.Embedding(20, 16)
        layer = nn.TransformerEncoderLayer(16, heads, 32, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 1, enable_nested_tensor=heads > 1)
        self.head = nn.Linear(16, 2)

    def forward(self, tokens):
        places = self.encoder(self.embedding(tokens), src_key_padding_mask=tokens == 0)
        return self.head(places.mean(1))


@pytest.fixture
def sentences():
    tokens = torch.randint(1, 20, (100, 8)) * (torch.arange(8) < torch.randint(2, 9, (100, 1)))
    return tokens, (tokens[:, 0] > 9).long()


@pytest.fixture
def certified(sentences):
    model = Transformer().requires_grad_(False)
    model.head.requires_grad_(True)
    return certify_model(model, sentences, **FEW)


def assert_one_function(models, x):
    with torch.no_grad():
        expected = models[0](x)
    for model in models:
        for tracked in (False, True):
            with torch.set_grad_enabled(tracked):
                # Fused kernels round differently.
                torch.testing.assert_close(model(x), expected, atol=1e-4, rtol=1e-4)


def test_a_padded_transformer_is_one_function_after_loading(certified, sentences, tmp_path):
    certified.save(tmp_path / "saved")
    loaded = load(tmp_path / "saved", model=Transformer())
    assert_one_function([each.certify_draw().model for each in (certified, loaded)], sentences[0])
    assert_one_function([certified.mean(), loaded.mean()], sentences[0])


@pytest.mark.filterwarnings("ignore:The PyTorch API of nested tensors")
def test_a_net_that_was_certified_with_nested_tensors_keeps_them(certified, sentences, tmp_path):
    """Release 1.1.0 certified that function."""
    one = certified.certify_draw()
    one.model.encoder.use_nested_tensor = True
    one.save(tmp_path / "saved")
    assert_one_function(
        [one.model, load(tmp_path / "saved", model=Transformer()).model], sentences[0]
    )


def test_a_transformer_with_another_number_of_heads_is_refused(certified, tmp_path):
    for saved in (certified, certified.certify_draw()):
        saved.save(tmp_path / "saved")
        for heads in (1, 2, 8):
            with pytest.raises(ValueError, match="answers differently"):
                load(tmp_path / "saved", model=Transformer(heads))


def test_a_model_that_offsets_its_tokens_can_be_saved(tmp_path):
    def make():
        def forward(x, embedding, head):
            return head(embedding(x + torch.tensor([0, 3])).sum(1))

        return Custom(forward, nn.Embedding(6, 2), nn.Linear(2, 2))

    x = torch.randint(3, (50, 2))
    one = certify_model(make(), (x, x[:, 0] % 2), **FEW).certify_draw()
    one.save(tmp_path / "saved")
    assert np.array_equal(load(tmp_path / "saved", model=make()).predict(x), one.predict(x))


@pytest.mark.parametrize(
    "tracked", [lambda scores: scores.requires_grad, lambda _: torch.is_grad_enabled()]
)
def test_a_model_that_changes_with_gradients_is_refused(tracked, data):
    model = Custom(lambda x, f: -f(x) if tracked(f(x)) else f(x), nn.Linear(2, 2))
    with pytest.raises(ValueError, match="with and without gradients"):
        certify_model(model, data, **FEW)


def test_a_huge_constant_column_is_refused_or_predicted_as_it_was_certified(moons, tmp_path):
    def dated(x):
        return np.column_stack([x, np.full(len(x), 20240101)])

    with pytest.raises(ValueError, match=r"Column 2 of x lies near 2024010.*subtract a constant"):
        pbcore.train(dated(moons.x_train), moons.y_train, recipe="tuned_prior")
    run = pbcore.train(dated(moons.x_train), moons.y_train, recipe="learned_prior")
    run.save(tmp_path / "run")
    for each in (run, load(tmp_path / "run")):
        assert each.certificate.mean_bound is None
        assert "mean weights is not covered" in str(each)
        with pytest.raises(ValueError, match="single precision"):
            each.sample(0)
    x, y = dated(moons.x_test), moons.y_test
    # Twice the standard error of 2,000 answers.
    assert (run.predict(x, seed=0) != y).mean() == pytest.approx(run.gibbs_risk(x, y), abs=0.02)


def test_batch_statistics_between_bayesian_layers_are_refused(data):
    layers = (
        pbcore.PACBayesLinear(2, 4),
        nn.BatchNorm1d(4, affine=False),
        pbcore.PACBayesLinear(4, 2),
    )
    model, untrained = nn.Sequential(*layers), FEW | {"steps": 0}
    certify_model(model, data, **untrained)
    model(data[0])
    with pytest.raises(ValueError, match="layer '1' holds running statistics"):
        certify_model(model, data, **untrained)
    certify_model(model, data, prior_is_independent=True, **untrained)


class ReturnsNothing(nn.Linear):
    def train(self, mode=True):
        super().train(mode)


class AuxiliaryOutput(nn.Linear):
    def forward(self, x):
        scores = super().forward(x)
        return (scores, x) if self.training else scores


def test_a_model_whose_train_returns_nothing_is_certified_and_loaded(data, tmp_path):
    result = certify_model(ReturnsNothing(2, 2), data, prior_fraction=0.5, prior_steps=20, **FEW)
    result.save(tmp_path / "saved")
    one = load(tmp_path / "saved", model=ReturnsNothing(2, 2)).certify_draw()
    assert np.array_equal(one.predict(data[0]), result.certify_draw().predict(data[0]))


def test_a_tuple_in_training_mode_is_refused_with_the_remedy(data):
    with pytest.raises(ValueError, match=r"got a tuple\. Wrap it"):
        certify_model(AuxiliaryOutput(2, 2), data, prior_fraction=0.5, **FEW)


@pytest.mark.parametrize("reentrant", [False, True])
@pytest.mark.filterwarnings("ignore:None of the inputs have requires_grad")
def test_checkpointing_is_refused_with_the_remedy(reentrant, data):
    def forward(x, first, last):
        return checkpoint(last, first(x), use_reentrant=reentrant)

    with pytest.raises(ValueError, match="Call those layers directly"):
        certify_model(Custom(forward, nn.Linear(2, 2), dense()), data, **FEW)


def test_sparse_rows_are_refused_with_the_remedy(data):
    x, y = data
    for rows, remedy in (
        (scipy.sparse.csr_array(x.numpy()), "toarray"),
        (x.to_sparse(), "to_dense"),
    ):
        with pytest.raises(ValueError, match=remedy):
            pbcore.train(rows, y)
        with pytest.raises(ValueError, match=remedy):
            certify_model(dense(), (rows, y), **FEW)
