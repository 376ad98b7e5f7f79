from django.conf import settings
from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver


class Note(models.Model):
    title = models.CharField(max_length=100)

    class Meta:
        permissions = [("publish_note", "Can publish a note")]


class Profile(models.Model):
    owner = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE)
    title = models.CharField(max_length=100)


@receiver(post_save, sender=settings.AUTH_USER_MODEL)
def welcome(instance, created, **kwargs):
    """The titles are the marker that shows when a generic view served an object."""
    if created:
        Profile.objects.create(owner=instance, title="handler-ran")
        Note.objects.create(title="handler-ran")
