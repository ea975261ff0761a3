"""The `topicwalk` command. Each module only parses, calls and prints."""
