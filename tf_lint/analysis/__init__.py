"""The evaluator. It runs a module over abstract values, and records the faults that the models raise."""
