from history.frame import VIEWS

GLOBALS = {"HISTORY_VIEWS": VIEWS}
