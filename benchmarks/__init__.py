"""Timings and accuracy. Run each as `python -m benchmarks.NAME --data FOLDER`."""
