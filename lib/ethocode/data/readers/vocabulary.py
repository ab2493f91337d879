"""The column names that need no explaining, compared without case, spaces or punctuation."""

import re
import unicodedata


def key(name: object) -> str:
    """A header, reduced to its letters and digits.

    >>> key(" Start (s) ")
    'starts'
    """
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(name)).casefold())


def _keys(names: str) -> set[str]:
    return set(names.split())


ACTOR = _keys("actor aggressor initiator attacker winner sender giver agent")
RECIPIENT = _keys("recipient recip receiver target victim loser reactor opponent")
PARTICIPANTS = _keys("participants individuals members animals names ids who")
INDIVIDUAL = _keys("individual animal subject name id participant individualid animalid subjectid")
ANIMAL = INDIVIDUAL | _keys("fly flyid mouse mouseid rat fish bird focal")
EVENT = _keys("event eventid fight fightid conflict conflictid encounter encounterid")
GROUP = _keys("group groupid clan troop")
SESSION = _keys("session sessionid observationid observation")
RECORDING = SESSION | _keys("recording recordingid trial video file filename")
DATE = _keys("date day")
SECONDS = _keys("times timesec timeseconds seconds sec starts onsets")
MINUTES = _keys("timemin timeminutes minutes minute")
TIME = SECONDS | MINUTES | _keys("time datetime timestamp timeofday start starttime onset")
FRAME = _keys("frame frames frameindex framenumber step t starttimeframes")
STATE = _keys(
    "state behavior behaviour label motif cluster syllable syllables bsoidlabels activity"
)
NUMBERED = re.compile(r"(participant|individual|animal|member|id|ind|name|p)\d+")

ALONE = PARTICIPANTS | STATE  # these can head a table of one column
KNOWN = set().union(
    ACTOR, RECIPIENT, ALONE, ANIMAL, EVENT, GROUP, RECORDING, DATE, TIME, FRAME, {"mother", "role"}
)
