"""A campaign's pictures, each served only to those who may see a place where it is used."""
