"""The baseline: what the arcade's socket library costs when it does nothing else."""
