"""The DuckDB extension that the wheel carries: `read_warcset` and the `warcset_*` functions."""

from pathlib import Path
from typing import Any

__all__ = ["EXTENSION", "load"]

EXTENSION = Path(__file__).with_name("warcset.duckdb_extension")


def load(connection: Any) -> None:
    """Loads it into a DuckDB connection that was opened with `allow_unsigned_extensions`."""
    if not EXTENSION.exists():
        raise FileNotFoundError(f"{EXTENSION}: only a wheel from scripts/build-wheel has it")
    setting = connection.execute("SELECT current_setting('allow_unsigned_extensions')")
    if setting.fetchall() != [(True,)]:
        raise ValueError(
            "the extension is not signed by DuckDB, so open the database with "
            'duckdb.connect(config={"allow_unsigned_extensions": True})'
        )
    quoted = str(EXTENSION).replace("'", "''")
    connection.execute(f"LOAD '{quoted}'")
