"""The right answers, by the definitions and with nothing of kerngauge's."""

import random


def product(a, b, modulus):
    total = 0
    for i in range(b.bit_length()):
        if b >> i & 1:
            total ^= a << i
    return remainder(total, modulus)


def remainder(a, modulus):
    while a.bit_length() >= modulus.bit_length():
        a ^= modulus << a.bit_length() - modulus.bit_length()
    return a


def power(a, exponent, modulus):
    result = 1
    for digit in f"{exponent:b}":
        result = product(result, result, modulus)
        if digit == "1":
            result = product(result, a, modulus)
    return result


def elements(n, count, seed=1):
    """None is zero."""
    chance = random.Random(seed)
    return [chance.randrange(1, 1 << n) for _ in range(count)]


def noise(size, seed=1):
    return random.Random(seed).randbytes(size)
