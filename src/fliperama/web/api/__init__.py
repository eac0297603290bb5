"""The JSON API under `/api/v1/`. Like the pages, it parses, asks services and renders."""
