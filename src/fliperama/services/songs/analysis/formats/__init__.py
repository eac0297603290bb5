"""Takes the audio out of each kind of file, in a form that all decoders read alike."""
