"""What is happening now: the table, the party screen and what people say."""
