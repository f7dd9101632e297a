"""Source text: decoding, limits, parsing, positions and suppression comments."""
