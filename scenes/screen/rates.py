from common.limits.rates import Rate

SCREEN_CODES = Rate("screen codes for your network", 60, 10)
WRONG_SCREEN_CODES = Rate("wrong screen codes", 10, 10)
WRONG_SCREEN_CODES_FROM_ADDRESS = Rate("wrong screen codes from your network", 50, 10)
