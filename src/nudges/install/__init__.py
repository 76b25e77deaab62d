"""Editing other programs' settings safely, and finding out what is in force there."""
