"""The views under `/accounts/`, each with its forms."""
