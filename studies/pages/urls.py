from django.urls import path

from studies.pages import account, joining, signing_in

urlpatterns = [
    path("", signing_in.home, name="home"),
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-in/<slug:secret>/", signing_in.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", signing_in.sign_out, name="sign-out"),
    path("first-owner/<slug:secret>/", signing_in.first_owner, name="first-owner"),
    path("reset/", signing_in.forgotten, name="forgotten"),
    path("reset/<slug:secret>/", signing_in.reset, name="reset-link"),
    path("join/<slug:secret>/", joining.join, name="join"),
    path("account/", account.account, name="account"),
    path("account/email/", account.change_email, name="change-email"),
    path("account/password/", account.change_password, name="change-password"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke-token"),
]
