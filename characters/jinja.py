from characters import access, effects, item_dice

GLOBALS = {"reads_sheet": access.reads_sheet, "amounts": effects.amounts, "dice_pieces": item_dice.pieces}
