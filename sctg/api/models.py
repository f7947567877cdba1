from collections.abc import Sequence
from pathlib import Path

from sctg.api.arguments import FilePath, listed, public, refuse
from sctg.api.defaults import ZERO_SHOT_WRITER
from sctg.api.job import Job
from sctg.core.records import JsonObject
from sctg.labeling.loading import ZERO_SHOT_LABELER
from sctg.runtime.catalog import find_folder, require_folder, shipped_models
from sctg.runtime.folder import ModelFolder


def _describe(folder: ModelFolder) -> JsonObject:
    schema = folder.own_schema
    is_named = not schema or folder.name in (f"{schema.name}-{job}" for job in (folder.kind, "ranker"))
    return {
        "name": folder.name,
        "kind": folder.kind,
        "schema": schema and schema.name,
        "base": folder.base,
        "revision": folder.revision,
        "default": is_named and not (folder.kind == "labeler" and schema and schema.has_verbs),
        "path": str(folder.path),
    }


def _download(folders: Sequence[ModelFolder]) -> None:
    """Loading fetches the files that are needed and no others, and shows that they work."""
    from sctg.runtime.networks import load_network

    classifiers = [folder for folder in folders if folder.kind in ("verifier", "checker")]
    bases = {folder.base: folder.kind != "labeler" for folder in folders if folder.base and folder not in classifiers}
    bases |= dict.fromkeys((ZERO_SHOT_WRITER, ZERO_SHOT_LABELER), True)
    for base, writes_text in bases.items():
        load_network(base, writes_text)
    for folder in classifiers:
        load_network(folder, writes_text=False, classifies=True)


@public()
def models(
    *, download: bool = False, export: Sequence[FilePath] | None = None, output: FilePath | None = None
) -> list[JsonObject]:
    """List the shipped models. `export` is a generator's name and a folder to write it to, for a server."""
    refuse(export is not None and len(listed(export)) != 2, "--export takes a generator and a folder")
    folders = shipped_models()
    exported = None
    if export:
        found = find_folder(str(export[0]))
        exported = found if found and found.kind == "writer" else require_folder(str(export[0]), "generator")
    if download:
        _download(folders)
    if export and exported:
        from sctg.runtime.transfer import export as export_generator

        folders = [export_generator(exported, Path(export[1]))]
    return list(Job([], {"output": output}).deliver(map(_describe, folders)))
