"""Opening whatever a `save` wrote."""

from torch import nn

from pbcore.training import files
from pbcore.training.any_model.preparing import private_copy
from pbcore.training.any_model.result import CertifiedModel, restore_result
from pbcore.training.builtin.saved_run import SavedRun
from pbcore.training.drawn import DrawnNet, restore_net


def load(
    path: files.FilePath, *, model: nn.Module | None = None
) -> SavedRun | CertifiedModel | DrawnNet:
    """Open a saved run, certified model or drawn net. Nothing in the file is run as code.

    Loading checks that the file is whole and that its certificates add up. Only training again
    checks their risk and KL.

    Parameters
    ----------
    path
        A file that `save` wrote, or a net downloaded from the Train page.
    model
        Needed only for a model that is not an `nn.Sequential` of standard layers: one built as it
        was, with any weights. The stored weights go into a copy.

    Returns
    -------
    SavedRun, CertifiedModel or DrawnNet
        The kind that was saved. A `SavedRun` is a `Run` without what needs the training rows.

    Examples
    --------
    >>> import pathlib, pbcore, tempfile
    >>> moons = pbcore.load_dataset("moons")
    >>> run = pbcore.train(moons.x_train, moons.y_train, epochs=20)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     run.save(pathlib.Path(folder, "run.safetensors"))
    ...     load(pathlib.Path(folder, "run.safetensors")).certify() == run.certify()
    True
    """
    contents = files.read(path)
    if contents.facts["kind"] == "run":
        return SavedRun(contents)
    model = None if model is None else private_copy(model)[0]
    if contents.facts["kind"] == "draw":
        return restore_net(contents, model)
    return restore_result(contents, model)
