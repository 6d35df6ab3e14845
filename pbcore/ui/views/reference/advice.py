"""When to choose each bound, by its id."""

_LOOSER = "It is never below Maurer's."
_NO_LAMBDA = "If you cannot fix a good λ beforehand. Trying K values costs log K."

WHEN_TO_CHOOSE = {
    "mcallester": f"For algebra by hand, or as a training objective. {_LOOSER}",
    "catoni": "If you can fix a good λ beforehand. It then saves the log 2√n that Maurer's pays.",
    "maurer": "Start here. It has no parameter, and falls like 1/n at a training error of 0.",
    "catoni_grid": _NO_LAMBDA,
    "catoni_linear": "For theory, since it is linear in r and KL. It is looser than Catoni's.",
    "catoni_linear_grid": f"For the linear form. {_NO_LAMBDA}",
    "maurer_exact": "For the last digits of a certificate. It is never above Maurer's.",
    "langford_seeger": f"To check a paper that uses it. {_LOOSER}",
    "pac_bayes_quadratic": f"As a training objective when the error is small. {_LOOSER}",
    "tolstikhin_seldin": f"To see the terms in 1/√n and 1/n apart. {_LOOSER}",
    "mcallester_1999": "To check a paper that uses it. Later constants are smaller.",
    "unexpected_bernstein": "If the loss takes values between 0 and 1, and its measured variance "
    "is well under r(1 − r). For a loss that counts mistakes it gains next to nothing.",
    "twice_maurer": "For a vote, if the training error is all that you have measured.",
    "tandem": "For a vote whose voters seldom err together: t under r/2, and many examples.",
    "c_bound": "For a vote between two classes whose voters often disagree. With many examples it "
    "is at least as tight as the tandem bound.",
}
