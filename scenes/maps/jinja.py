from scenes.maps.board import board_of

GLOBALS = {"board_of": board_of}
