"""TFL4xx: `tf.function`, AutoGraph and rebound names."""
