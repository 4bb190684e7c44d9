from typing import Any

from django.contrib.auth.backends import ModelBackend

from common import db
from twofold.accounts.models import User


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        """With plain SQL, because every request loads a user."""
        return next(iter(db.select(User, "WHERE id = %s", user_id)), None)
