"""What the back ends for outside services share: settings, retries, names and connections."""
