"""What the surveys cannot tell about the changes between releases. tests/test_changes.py holds it to them."""
