"""The forests of the second stage."""
