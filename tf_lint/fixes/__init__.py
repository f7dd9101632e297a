"""Helpers with which rules write fixes, and the splicing of fixes into the text."""
