"""TensorFlow, by topic."""
