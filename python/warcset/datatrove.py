"""A reader for datatrove pipelines. It needs the extra `warcset[datatrove]`."""

import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.readers.base import BaseDiskReader
from fsspec.utils import infer_compression

from ._archives import TextForm, read_identified
from ._rows import Capture

__all__ = ["WarcsetReader"]

_XHTML = "application/xhtml+xml"
# warcset unpacks these itself, and on all cores.
_READ_AS_IT_IS = (None, "gzip", "zstd")


class WarcsetReader(BaseDiskReader):  # type: ignore[misc]
    """Takes the place of datatrove's WarcReader, with the same arguments.

    A document is a page of one of the `kinds`, or a WET extract. WARC-Identified-Payload-Type says
    what is HTML, where a record has it. The metadata has `url`, `date`, `charset`, `confidence` and
    `fetch_status`. `text`, `repair` and `settings` go to `warcset.read`. There is one thread unless
    `settings` say otherwise, as tasks fill the cores.
    """

    name = "Warcset"

    def __init__(
        self,
        data_folder: Any,
        paths_file: Any = None,
        compression: str | None = "infer",
        *args: Any,
        kinds: Collection[str] = ("html",),
        text: TextForm = True,
        repair: bool = False,
        settings: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(data_folder, paths_file, *args, **kwargs)
        self.compression, self.text, self.repair = compression, text, repair
        self.kinds = {kinds} if isinstance(kinds, str) else set(kinds)
        self.settings = {"threads": 1, **(settings or {})}
        self.on_damage = self.settings.pop("on_damage", "warn")

    def read_file(self, filepath: str) -> Iterator[Document]:
        with self._local(filepath) as path:
            read = read_identified(
                path, True, self.repair, self.text, self.on_damage, self.settings
            )
            for capture, identified in read:
                if not self._is_wanted(capture, identified):
                    continue
                with self.track_time():
                    index = capture.warc_record_index
                    document = self.get_document_from_dict(_fields(capture), filepath, index)
                if document:
                    yield document

    def _is_wanted(self, capture: Capture, identified: str | None) -> bool:
        is_page = capture.role == "page" and _kind(capture, identified) in self.kinds
        return bool(capture.text) and (is_page or capture.warc_type == "conversion")

    @contextmanager
    def _local(self, filepath: str) -> Iterator[str]:
        """Only the folder's own file system has its credentials, so it fetches a remote file."""
        packing = infer_compression(filepath) if self.compression == "infer" else self.compression
        is_readable = packing in _READ_AS_IT_IS
        if is_readable and self.data_folder.is_local():
            yield self.data_folder.resolve_paths(filepath)
            return
        with tempfile.TemporaryDirectory(prefix="warcset-") as folder:
            copy = str(Path(folder, Path(filepath).name))
            if is_readable:
                self.data_folder.get_file(filepath, copy)
            else:
                with (
                    self.data_folder.open(filepath, "rb", compression=packing) as unpacked,
                    open(copy, "wb") as file,
                ):
                    shutil.copyfileobj(unpacked, file)
            yield copy


def _kind(capture: Capture, identified: str | None) -> str:
    essence = (identified or "").partition(";")[0].strip().lower()
    if essence in ("text/html", _XHTML) or (not essence and capture.content_mime_type == _XHTML):
        return "html"
    if essence and capture.content_kind == "html":
        return next((kind for kind in ("json", "xml", "css") if essence.endswith(kind)), "text")
    return capture.content_kind


def _fields(capture: Capture) -> dict[str, Any]:
    time = capture.fetch_time
    fields = {
        "text": capture.text,
        "url": capture.url,
        "date": time.isoformat().replace("+00:00", "Z") if time else capture.unreadable_date,
        "charset": capture.charset,
        "confidence": capture.confidence,
        "fetch_status": capture.fetch_status,
    }
    # An ARC document has no id, and gets datatrove's own.
    return fields | ({"id": f"<{capture.warc_record_urn}>"} if capture.warc_record_urn else {})
