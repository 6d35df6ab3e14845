"""Writing a file so that a failure leaves the old one as it was."""

import errno
import os
import secrets
import shutil
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Write `content` to `path`. A file that is there is replaced only by a complete one.

    A link is followed, and an old file's permissions are kept. Any OSError names `path`.
    """
    given = Path(path)
    try:
        if given.exists() and not given.is_file():
            # A device or a pipe has no contents to lose, and must not be replaced by a file.
            given.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(given)), content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(target: Path, content: bytes) -> None:
    # Renaming asks only the folder for permission, so it would overwrite a protected file.
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".pbcore-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            # Some file systems report a full disk only when the bytes are forced out.
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
