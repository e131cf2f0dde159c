from django.contrib.auth.views import LogoutView
from django.urls import path

from publius.accounts.models import ApiToken, Invitation, ShareLink
from publius.accounts.views import account, entry, links

app_name = "accounts"
urlpatterns = [
    path("account/", account.home, name="home"),
    path("account/sign-in/", entry.SignIn.as_view(), name="sign-in"),
    path("account/sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/join/", entry.join, name="join"),
    path("account/join/<slug:token>/", entry.join, name="invited"),
    path("account/email/", account.change_email, name="email"),
    path("account/password/", entry.ChangePassword.as_view(), name="password"),
    path("account/password/forgot/", entry.ForgotPassword.as_view(), name="forgot"),
    path("account/password/<slug:uidb64>/<slug:token>/", entry.ResetPassword.as_view(), name="reset"),
    path("account/tokens/", account.issue_token, name="issue-token"),
    path("account/tokens/<uuid:pk>/revoke/", account.revoke, {"model": ApiToken}, name="revoke-token"),
    path("account/invitations/", account.invite, name="invite"),
    path("account/invitations/<uuid:pk>/revoke/", account.revoke, {"model": Invitation}, name="uninvite"),
    path("account/links/<uuid:pk>/revoke/", account.revoke, {"model": ShareLink}, name="revoke-link"),
    path("account/links/<str:model>/<uuid:pk>/", links.change, name="share"),
    path("shared/<slug:token>/", links.shared, name="shared"),
]
for route in urlpatterns:
    route.callback = entry.needs_accounts(route.callback)
