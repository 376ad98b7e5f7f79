"""Every view needs a signed-in user, but DRF keeps its default, which admits all."""

from .base import *
from .base import MIDDLEWARE

MIDDLEWARE = [*MIDDLEWARE, "django.contrib.auth.middleware.LoginRequiredMiddleware"]
