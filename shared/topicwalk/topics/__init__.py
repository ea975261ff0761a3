"""What users call a topic, and the categories that it stands for."""
