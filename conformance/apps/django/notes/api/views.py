from rest_framework import generics
from rest_framework.decorators import api_view, permission_classes
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import AllowAny, IsAdminUser, IsAuthenticated
from rest_framework.response import Response
from rest_framework.views import APIView

from ..guards import require_publisher
from ..models import Note
from .permissions import HasViewPermission, IsEditor, IsGuest, IsSuperuser, ReadOnly
from .serializers import NoteSerializer


@api_view()
def function_default(request):
    return Response("handler-ran")


@api_view(["GET", "POST"])
@permission_classes([IsAdminUser])
def function_staff(request):
    return Response("handler-ran")


@api_view(["POST"])
@permission_classes([AllowAny])
def function_open(request):
    return Response("handler-ran")


class Default(APIView):
    def get(self, request):
        return Response("handler-ran")

    def post(self, request):
        return Response("handler-ran")


class Both(Default):
    permission_classes = [IsAdminUser & IsEditor]


class Either(Default):
    permission_classes = [IsAdminUser | IsEditor]


class NotGuest(Default):
    permission_classes = [~IsGuest]


class Nested(Default):
    permission_classes = [(IsAuthenticated & ReadOnly) | (IsEditor & ~ReadOnly)]


class NoWrites(Default):
    permission_classes = [ReadOnly]


class FromAttribute(Default):
    permission_classes = [HasViewPermission]
    required_permission = "notes.publish_note"


class Misspelt(Default):
    permission_classes = [IsSuperuser]


class NoAuthenticators(Default):
    """Nobody is ever signed in here, so nobody passes."""

    authentication_classes = []
    permission_classes = [IsAuthenticated]


class DecoratedHandler(APIView):
    """The decorator works only under api_view, so the default applies."""

    @permission_classes([IsAdminUser])
    def get(self, request):
        return Response("handler-ran")


class Checked(APIView):
    permission_classes = [AllowAny]

    def get(self, request):
        if not request.user.is_superuser:
            raise PermissionDenied()
        return Response("handler-ran")

    def post(self, request):
        require_publisher(request)
        return Response("handler-ran")


class Inbox(generics.ListCreateAPIView):
    queryset = Note.objects.all()
    serializer_class = NoteSerializer

    def get_permissions(self):
        if self.request.method == "POST":
            self.permission_classes = [IsEditor]
        return super().get_permissions()
