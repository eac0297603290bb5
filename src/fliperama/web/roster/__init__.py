"""Lists of names: reading one, a first guess at its names, and the preview of that guess."""
