"""What templates may ask about game sessions."""

from campaigns.sessions.dates import session_now

GLOBALS = {"session_now": session_now}
