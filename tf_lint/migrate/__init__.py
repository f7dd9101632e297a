"""Moves a whole project to a later release. It plans on outlines of all the files, and edits with the rules' fixes."""
