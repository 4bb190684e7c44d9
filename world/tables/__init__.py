"""Reading the tables in a note. `rolls.tables` rolls them."""
