"""Bytes in and out: streams, compression, encodings, and files that appear only when whole."""
