"""The headers that suggest a role. A column gets the role only if its contents agree."""

import re
import unicodedata


def _words(text: str) -> set[str]:
    return set(text.split())


ACTOR = _words("actor aggressor initiator attacker winner sender giver agent dominant")
RECIPIENT = _words("recipient recip receiver target victim loser reactor opponent subordinate")
PARTICIPANTS = _words("participants individuals members animals names ids who")
INDIVIDUAL = _words("individual animal subject name id participant")
ANIMAL = INDIVIDUAL | _words("fly mouse rat fish bird focal who")
PRESENT = _words("present rollcall")
EVENT = _words("event fight conflict encounter")
GROUP = _words("group clan troop colony flock herd pack pen cage tank aviary")
FOR_LIFE = _words("genotype sex strain species")
FACTOR = FOR_LIFE | _words("group treatment condition drug dose diet")
COUNT = _words("count counts n freq frequency total wins weight times")
SESSION = _words("session observation")
RECORDING = SESSION | _words("recording trial video file")
DATE_PARTS = ("year", "month", "day")
CLOCK_PARTS = ("hour", "minute", "second")
DATE = _words("date day")
SECONDS = _words("times timesec timeseconds seconds sec starts startseconds onsets")
MINUTES = _words("timemin timeminutes minutes minute")
TIME = SECONDS | MINUTES | _words("time datetime timestamp timeofday start starttime onset from")
FRAME = _words("frame frames step t startframe")
END = _words("end ends stop stops endtime stoptime offset to duration durations")
STATE = _words("state behavior behaviour label labels motif cluster syllable syllables activity")
ACT = STATE | EVENT | _words("act action type category interaction code")
NUMBERED = re.compile(r"(participant|individual|animal|member|id|ind|name|p)\d+")
KNOWN = set().union(
    ACTOR, RECIPIENT, PARTICIPANTS, ANIMAL, EVENT, GROUP, RECORDING, DATE, TIME, FRAME, STATE
)

# The one list of words that may stand for no name, no mother, or no behaviour.
NOTHING = {"", "-", "?", "n/a", "#n/a"} | _words(
    "na nan none null nobody unknown unk unid unidentified unlabelled unlabeled unassigned"
)


def key(header: object) -> str:
    """A header, reduced to its letters and digits: " Start (s) " becomes "starts"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(header)).casefold())


def tokens(text: object) -> list[str]:
    """Its separate words: "beginTime_s" has begin, time and s."""
    return [token.lower() for token in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(text))]


def heads_a_list(header: str) -> bool:
    """Whether a column lists participants, alone or as one of several, with no part for each."""
    return word(header) in PARTICIPANTS or bool(NUMBERED.fullmatch(key(header)))


def word(header: object) -> str:
    """Its `key`, less an ending that says nothing: "Actor ID" becomes "actor"."""
    return re.sub(r"(?<=.)(id|no|nr|number|index|name|code)$", "", key(header))
