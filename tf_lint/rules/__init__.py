"""The rules: one file each, in a folder for each band of codes. They turn facts into findings and fixes."""
