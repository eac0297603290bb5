"""What the parts of the arcade say to each other. Nothing here knows Django."""
