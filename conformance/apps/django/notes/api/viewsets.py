from rest_framework import mixins, permissions, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny, IsAdminUser, IsAuthenticated
from rest_framework.response import Response

from ..models import Note, Profile
from .permissions import IsEditor, IsOwner, StaffObjects, StrictModelPermissions
from .serializers import NoteSerializer, ProfileSerializer


class BaseNotes(viewsets.ModelViewSet):
    queryset = Note.objects.all()
    serializer_class = NoteSerializer


class Notes(BaseNotes):
    @action(detail=False)
    def recent_changes(self, request):
        return Response("handler-ran")

    @action(detail=False, permission_classes=[AllowAny], url_path="shared")
    def list_shared(self, request):
        return Response("handler-ran")

    @action(detail=True, methods=["post", "put"], permission_classes=[IsEditor])
    def publish(self, request, pk=None):
        return Response("handler-ran")

    @publish.mapping.delete
    def withdraw(self, request, pk=None):
        return Response("handler-ran")


class ByAction(BaseNotes):
    def get_permissions(self):
        if self.action in ("list", "retrieve"):
            return [AllowAny()]
        if self.action == "destroy":
            classes = [IsAdminUser]
        else:
            classes = [IsAuthenticated]
        return [permission() for permission in classes]

    @action(detail=True, methods=["post"], permission_classes=[IsAdminUser])
    def archive(self, request, pk=None):
        """get_permissions does not read the classes that this action names."""
        return Response("handler-ran")


class ByModel(BaseNotes):
    permission_classes = [permissions.DjangoModelPermissions]


class ByStrictModel(BaseNotes):
    permission_classes = (IsAuthenticated, StrictModelPermissions)


class ByModelOrAnonymous(BaseNotes):
    permission_classes = [permissions.DjangoModelPermissionsOrAnonReadOnly]
    http_method_names = ["get", "post"]


class ByObject(BaseNotes):
    permission_classes = [IsAuthenticated, StaffObjects]


class Library(viewsets.ReadOnlyModelViewSet):
    queryset = Note.objects.all()
    serializer_class = NoteSerializer
    permission_classes = []
    lookup_url_kwarg = "note_id"


class Profiles(
    mixins.RetrieveModelMixin, mixins.UpdateModelMixin, viewsets.GenericViewSet
):
    queryset = Profile.objects.all()
    serializer_class = ProfileSerializer
    permission_classes = [IsAuthenticated, IsOwner]
    lookup_field = "owner__username"
    lookup_url_kwarg = "username"


class Jobs(viewsets.ViewSet):
    permission_classes = [permissions.IsAuthenticatedOrReadOnly]

    def list(self, request):
        return Response("handler-ran")

    def create(self, request):
        return Response("handler-ran")
