from django.urls import path

from studies.api import views as api
from studies.visits.views import page_script, take_study

urlpatterns = [
    path("s/<slug:slug>/", take_study, name="take-study"),
    path("s/page.js", page_script),
    path("api/join/<slug:slug>", api.Join.as_view()),
    path("api/visit/events", api.Events.as_view()),
    path("api/visit/headphones/<int:attempt>/<int:trial>", api.HeadphoneAudio.as_view()),
    path("api/visit/audio/<int:trial>/<str:key>", api.Audio.as_view()),
]
