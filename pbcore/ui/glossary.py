"""The terms of the field. Each has one name, and opens its definition wherever prose uses it."""

from dataclasses import dataclass

from pbcore.ui.content import Link


@dataclass(frozen=True)
class Term:
    name: str
    #: Two sentences.
    definition: str
    #: To where it is taught.
    link: Link


def _lesson(name: str) -> Link:
    return Link(label="Open its lesson", href=f"learn?lesson={name}", adds={})


GLOSSARY = (
    Term(
        "PAC-Bayes bound",
        "A limit on a model's error on new data, worked out from its training examples alone. It "
        "is the training error plus a margin that grows with KL and shrinks with more examples.",
        _lesson("why"),
    ),
    Term(
        "training error",
        "The share of the training examples that a model gets wrong, averaged over models drawn "
        "from the posterior. Papers call it the empirical risk, and write r.",
        _lesson("two_weights"),
    ),
    Term(
        "true error",
        "The share of all possible new examples that a model gets wrong, averaged over models "
        "drawn from the posterior. Papers call it the true risk or the Gibbs risk; it cannot be "
        "seen, which is why it needs a bound.",
        _lesson("why"),
    ),
    Term(
        "test error",
        "The error on fresh examples that training never saw. It estimates the true error, and "
        "plays no part in a certificate.",
        _lesson("test_set"),
    ),
    Term(
        "prior",
        "A cloud of possible models that you fix before you see the examples. It says where you "
        "expect good models to lie, and training starts from it.",
        _lesson("two_weights"),
    ),
    Term(
        "posterior",
        "The cloud of models that training makes out of the prior. Each prediction comes from one "
        "model drawn at random from it.",
        _lesson("two_weights"),
    ),
    Term(
        "KL",
        "The Kullback-Leibler divergence, which measures how far the posterior has moved from the "
        "prior. It is 0 if training changed nothing, and is counted with natural logarithms.",
        _lesson("kl"),
    ),
    Term(
        "kl",
        "The small kl is a distance between two error rates. kl⁻¹(r, c) is the highest true error "
        "whose distance from the training error r is within the budget c.",
        Link(label="See it in a picture", href="?view=budget", adds={}),
    ),
    Term(
        "fast rate",
        "A bound has a fast rate if its gap above the training error falls like 1/n, so that twice "
        "the examples halve it. The usual rate is 1/√n, which needs four times the examples.",
        Link(label="See both rates", href="?view=chart&x=n&gap=1&risk=0", adds={}),
    ),
    Term(
        "failure chance",
        "Unlucky training examples can make a bound too low, and δ limits how often that happens. "
        "δ = 0.05 means at most one sample in twenty, which is 95% confidence.",
        _lesson("confidence"),
    ),
    Term(
        "Catoni's λ",
        "A number that sets how Catoni's bound weighs the training error against KL. Any value "
        "gives a valid bound, provided that you choose it before you see the examples.",
        _lesson("gibbs"),
    ),
    Term(
        "Gibbs posterior",
        "The posterior that favours each model exponentially for its low training error. No other "
        "posterior has a lower Catoni bound at the same λ.",
        _lesson("gibbs"),
    ),
    Term(
        "certificate",
        "The PAC-Bayes bound of one trained net, with every allowance paid. It promises that the "
        "true error is at most this number, with the stated confidence.",
        _lesson("confidence"),
    ),
    Term(
        "vacuous",
        "A bound of 1 or more is vacuous. It is still true, but it says nothing, since no model "
        "can be wrong more than all of the time.",
        _lesson("kl"),
    ),
    Term(
        "sampling allowance",
        "The training error of a posterior is often estimated by drawing models from it, which "
        "papers call a Monte Carlo step. The allowance is added in case those draws were lucky.",
        _lesson("confidence"),
    ),
    Term(
        "hold-out bound",
        "A limit on the true error of one fixed model, from its error on examples that were kept "
        "out of training. It needs no prior, but those examples cannot be learned from.",
        _lesson("test_set"),
    ),
    Term(
        "majority vote",
        "The predictor that asks all the posterior's models, and gives the answer that has the "
        "most weight. It can err far less often than one model drawn at random.",
        _lesson("votes"),
    ),
)
