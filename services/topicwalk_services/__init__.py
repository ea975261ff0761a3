"""The gateway, the workers and the command line."""
