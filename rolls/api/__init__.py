"""The API's routes for rolls, calls and the log."""

from ninja import Router

from rolls.api import log, rolls

router = Router()
router.add_router("", rolls.router)
router.add_router("", log.router)
