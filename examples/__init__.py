"""The training scripts run as modules, so that they can share digit_training.py."""
