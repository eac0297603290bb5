"""The URLs of chat and notifications."""

from django.urls import path, register_converter

from fliperama.web.chat import conversations, converters, moderation, notifications

register_converter(converters.ChannelConverter, "channel")
register_converter(converters.MessageIdConverter, "message")

urlpatterns = [
    path("chat/", conversations.start, name="chat"),
    path("chat/private/", conversations.private_chats, name="chat_partners"),
    path("chat/<channel:channel>/", conversations.read, name="conversation"),
    path("chat/<channel:channel>/send/", conversations.send, name="send_message"),
    path("chat/<channel:channel>/report/<message:message_id>/", moderation.report, name="report"),
    path("chat/muted/", moderation.muted, name="muted"),
    path("chat/mute/", moderation.mute, name="mute"),
    path("chat/reports/", moderation.reports, name="reports"),
    path("chat/dismiss/<message:message_id>/", moderation.dismiss, name="dismiss_reports"),
    path("chat/remove/<message:message_id>/", moderation.remove, name="remove_message"),
    path("inbox/", notifications.inbox, name="inbox"),
]
