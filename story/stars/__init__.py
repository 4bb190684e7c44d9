"""Stars on posts and rolls. They have no table: each one, and each taking back, is an entry."""
