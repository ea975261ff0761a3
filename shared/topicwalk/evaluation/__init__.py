"""How right the topics are: against a file's labels, or in the eyes of raters."""
