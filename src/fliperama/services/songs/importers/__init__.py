"""Reads StepMania and osu! charts, alone or in packs. Does not import Django."""
