"""Single sign-on by OpenID Connect. allauth speaks the protocol."""
