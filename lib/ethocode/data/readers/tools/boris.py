"""BORIS's aggregated export, with a row for each event, and its tabular one, with one for each end."""

from typing import Any

from ethocode.data.readers.tables.table import Table
from ethocode.data.readers.tables.vocabulary import key

NAME = "BORIS"
NO_SUBJECT = "No focal subject"


def defaults(table: Table) -> dict[str, Any] | None:
    """The project's own variables come first, so of two headers that look alike the last is BORIS's."""
    column = {key(header): header for header in table.cells}
    status = column.get("behaviortype") or column.get("status")
    start = column.get("starts") or column.get("time")
    if not (status and start and {"subject", "behavior"} <= set(column)):
        return None
    kinds = table.cells[status].astype(str).str.upper()
    if not kinds.isin(["STATE", "POINT", "START", "STOP"]).any():
        return None
    if (table.cells[start] == "NA").all():  # the observations are of pictures
        start = column.get("imageindexstart") or column.get("imageindex") or start
    table.take("start or stop", [status])
    table.keep_rows(kinds != "STOP", "that only end a behaviour")

    observation = [column[name] for name in ("observationid",) if name in column]
    subject = table.cells[column["subject"]].astype(str).replace(NO_SUBJECT, "")
    table.cells[column["subject"]] = subject.astype("category")
    found = {"time": [start], "blanks": {column["subject"]: "keep"}}
    if "participants" in table.options["takes"]:
        found["time"] = [column[name] for name in ("observationdate", key(start)) if name in column]
        return found | {"session": observation, "time_unit": "s"}
    # Beside named subjects, these are events such as rain. With none, they are the one animal's.
    by = table.cells[observation[0]] if observation else subject.notna()
    has_subjects = (subject != "").groupby(by, observed=True).transform("any")
    table.keep_rows((subject != "") | ~has_subjects, "with no focal subject")
    roles = {"state": column["behavior"], "animal": column["subject"], "recording": observation}
    return found | roles | {"bouts": True, "events": True}
