"""Moving a campaign between servers, as one zip file."""
