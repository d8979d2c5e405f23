"""The one PyTorch training loop: devices, schedules, checkpoints, early stopping."""
