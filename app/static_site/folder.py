"""Writes a site's folder, and touches nothing there that an earlier build did not write."""

from pathlib import Path

from hclust_core import InputError

from .contents import Files

_RECORD = ".dendrogram-cutter-site"  # the names of the files that were written, one to a line


def check_is_free(folder: Path) -> None:
    """Refuse any folder but a new one, an empty one, or an earlier site."""
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_free and not (folder / _RECORD).is_file():
        raise InputError(
            f"{folder} exists, and is not a site that this command wrote. Choose a new folder."
        )


def write_folder(folder: Path, files: Files) -> None:
    """Write the files in their order, and then delete what is left of the earlier site."""
    check_is_free(folder)
    record = folder / _RECORD
    earlier = set(record.read_text("utf-8").splitlines() if record.exists() else ())
    folder.mkdir(parents=True, exist_ok=True)
    record.write_text("\n".join(sorted({*earlier, *files})), "utf-8")  # this may be interrupted
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    for path in list(folder.glob("files/*")):
        if path.relative_to(folder).as_posix() in earlier - files.keys():
            path.unlink()
    record.write_text("\n".join(sorted(files)), "utf-8")
