"""Prints values.txt: mpmath's results, which the accuracy tool's own reference is tested against."""

from mpmath import mp, mpf

mp.prec = 1500
ANY = [3e-200, -1e-9, 0.3, -0.93, 1.7, -26.25]
UNIT = [3e-200, -1e-9, 0.3, 0.51, -0.93, 1 - 2**-53]
POSITIVE = [5e-324, 0.3, 1 - 2**-53, 1.0001, 1.45, 1e300]
ANGLES = ANY + [3.141592653589793, 1e22, float.fromhex("0x1.6ac5b262ca1ffp849")]
GAMMA = [1e-300, 0.3, 1 + 2**-52, 1 + 2**-23, 2 - 2**-30, 7.7, 170.5, -0.3, -26.25, -170.001]
POINTS = [(0.3, 1.7), (-26.25, 0.3), (1e-200, -1e-190), (-1e300, -3e299)]
POWERS = [(0.3, 1.7), (1.4, 2000.5), (1 + 2**-52, 1e18), (1e-310, -0.3)]
WHOLE_POWERS = [(0.3, 17.0), (-1.4, -2001.0), (1.0000001, 2147483647.0)]

CASES = {
    "exp": (mp.exp, ANY + [-740.0, 709.5]),
    "exp2": (lambda x: 2**x, ANY),
    "exp10": (lambda x: 10**x, ANY),
    "expm1": (mp.expm1, ANY),
    "log": (mp.log, POSITIVE),
    "log2": (lambda x: mp.log(x, 2), POSITIVE),
    "log10": (mp.log10, POSITIVE),
    "log1p": (mp.log1p, UNIT + [1e300]),
    "sqrt": (mp.sqrt, POSITIVE),
    "rsqrt": (lambda x: 1 / mp.sqrt(x), POSITIVE),
    "cbrt": (lambda x: mp.sign(x) * mp.cbrt(abs(x)), ANY),
    "sinh": (mp.sinh, ANY),
    "cosh": (mp.cosh, ANY),
    "tanh": (mp.tanh, ANY),
    "asinh": (mp.asinh, ANY + [1e300]),
    "acosh": (mp.acosh, [1 + 2**-52, 1.45, 1e300]),
    "atanh": (mp.atanh, UNIT),
    "sin": (mp.sin, ANGLES),
    "cos": (mp.cos, ANGLES),
    "tan": (mp.tan, ANGLES),
    "sinpi": (mp.sinpi, ANY),
    "cospi": (mp.cospi, ANY),
    "tanpi": (lambda x: mp.sinpi(x) / mp.cospi(x), ANY),
    "asin": (mp.asin, UNIT),
    "acos": (mp.acos, UNIT),
    "atan": (mp.atan, ANY),
    "asinpi": (lambda x: mp.asin(x) / mp.pi, UNIT),
    "acospi": (lambda x: mp.acos(x) / mp.pi, UNIT),
    "atanpi": (lambda x: mp.atan(x) / mp.pi, ANY),
    "atan2": (mp.atan2, POINTS),
    "atan2pi": (lambda y, x: mp.atan2(y, x) / mp.pi, POINTS),
    "hypot": (mp.hypot, POINTS),
    "pow": (mp.power, POWERS + WHOLE_POWERS),
    "powr": (mp.power, POWERS),
    "pown": (mp.power, WHOLE_POWERS),
    "rootn": (lambda x, n: mp.sign(x) * abs(x) ** (1 / n), WHOLE_POWERS),
    "erf": (mp.erf, ANY + [2.99, 3.01]),
    "erfc": (mp.erfc, ANY + [2.99, 3.01, 27.0]),
    "tgamma": (mp.gamma, GAMMA),
    "lgamma": (lambda x: mp.log(abs(mp.gamma(x))), GAMMA + [1e300]),
}

print("# Written by bake-values.py. Function, x, y, and the result as (high + low) * 2^exponent.")
for name, (function, cases) in CASES.items():
    for case in cases:
        arguments = case if isinstance(case, tuple) else (case,)
        fraction, exponent = mp.frexp(function(*map(mpf, arguments)))
        high = float(fraction)
        print(name, *(arguments + (1.0,))[:2], high, float(fraction - high), exponent)
