"""What knows nothing of games: refusals, text, Markdown, pictures, downloads and HTTP helpers."""
