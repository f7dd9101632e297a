"""What each TensorFlow release exports, from tables that `tools/generate_tables.py` writes."""
