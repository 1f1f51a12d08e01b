"""A reader for datatrove pipelines. It needs the extra `warcset[datatrove]`."""

import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.readers.base import BaseDiskReader

from ._archives import TextForm, read
from ._rows import Capture

__all__ = ["WarcsetReader"]

_XHTML = "application/xhtml+xml"


class WarcsetReader(BaseDiskReader):  # type: ignore[misc]
    """Takes the place of datatrove's WarcReader, with the same arguments but `compression`.

    A document is a page of one of the `kinds`, or a WET extract. Its metadata has `url`, `date`,
    `charset`, `confidence` and `fetch_status`. `text`, `repair` and `settings` go to
    `warcset.read`. There is one thread unless `settings` say otherwise, as tasks fill the cores.
    """

    name = "Warcset"

    def __init__(
        self,
        data_folder: Any,
        *args: Any,
        kinds: Collection[str] = ("html",),
        text: TextForm = True,
        repair: bool = False,
        settings: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(data_folder, *args, **kwargs)
        self.kinds = {kinds} if isinstance(kinds, str) else set(kinds)
        self.settings = {"threads": 1, **(settings or {}), "text": text, "repair": repair}

    def read_file(self, filepath: str) -> Iterator[Document]:
        with self._local(filepath) as path:
            for capture in read(path, **self.settings):
                if not self._is_wanted(capture):
                    continue
                with self.track_time():
                    index = capture.warc_record_index
                    document = self.get_document_from_dict(_fields(capture), filepath, index)
                if document:
                    yield document

    def _is_wanted(self, capture: Capture) -> bool:
        kind = "html" if capture.content_mime_type == _XHTML else capture.content_kind
        is_page = capture.role == "page" and kind in self.kinds
        return bool(capture.text) and (is_page or capture.warc_type == "conversion")

    @contextmanager
    def _local(self, filepath: str) -> Iterator[str]:
        """Only the folder's own file system has its credentials, so it fetches a remote file."""
        if self.data_folder.is_local():
            yield self.data_folder.resolve_paths(filepath)
            return
        with tempfile.TemporaryDirectory(prefix="warcset-") as folder:
            copy = str(Path(folder, Path(filepath).name))
            self.data_folder.get_file(filepath, copy)
            yield copy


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
