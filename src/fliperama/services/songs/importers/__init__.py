"""Reads StepMania and osu! charts, alone or in packs. No Django."""
