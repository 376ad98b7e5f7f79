from .base import *
from .base import MIDDLEWARE, REST_FRAMEWORK

MIDDLEWARE += ["notes.middleware.IntranetMiddleware"]
INTRANET_OPEN_PATHS = ["/intranet/status/", "/intranet/help/"]

REST_FRAMEWORK["DEFAULT_PERMISSION_CLASSES"] = [
    "rest_framework.permissions.IsAuthenticated"
]
