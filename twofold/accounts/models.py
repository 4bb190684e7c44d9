from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from common.text import name_key


class Users(BaseUserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        # No name holds a NUL, and PostgreSQL refuses to look for one.
        return self.none() if "\0" in name else self.filter(name_key=name_key(name))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(AbstractBaseUser):
    """No superusers: the host usually plays too."""

    name = models.TextField(unique=True)
    name_key = models.TextField(unique=True)
    # Nothing reads it, so it is not kept.
    last_login = None

    objects: ClassVar[Users] = Users()
    USERNAME_FIELD = "name"


class Purpose(models.TextChoices):
    FIRST_ACCOUNT = "first"
    PASSWORD = "password"
    SIGN_IN = "sign-in"


class Link(models.Model):
    """A one-time link. Only a digest of its code is kept, so a backup lets nobody in."""

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=8, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    expires = models.DateTimeField()
