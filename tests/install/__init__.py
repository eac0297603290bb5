"""A package, so that the browser that its tests use is closed after them."""
