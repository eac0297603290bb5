"""The pages. They own no data: each parses a request, asks the services, and renders."""
