"""HTTPS with no proxy in front: the certificate, its renewal, and the redirect from HTTP."""
