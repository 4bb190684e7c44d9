"""The world as a zip of Markdown files and pictures, the way Obsidian keeps a vault."""
