from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from campaigns.text import name_key


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(name_key=name_key(username or ""))


class User(AbstractBaseUser):
    """No superusers: the host usually plays too."""

    name = models.TextField(unique=True)
    name_key = models.TextField(unique=True)

    objects: ClassVar[Users] = Users()
    USERNAME_FIELD = "name"
