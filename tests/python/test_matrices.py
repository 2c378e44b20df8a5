"""Matrices, and what users of galois expect of a field's arrays."""

import copy
import pickle
import tracemalloc
from functools import reduce
from operator import xor

import numpy as np
import pytest

import kerngauge as kg
from oracle import elements, power, product

pytestmark = pytest.mark.filterwarnings("error")
F = kg.GF2n(8, device="cpu")
GRID = np.arange(1, 21, dtype="u1").reshape(4, 5)


def rows_of(n, rows, columns, seed):
    return [elements(n, columns, seed + 100 * row) for row in range(rows)]


@pytest.mark.parametrize("n", [8, 128])
def test_linear_algebra_follows_the_definitions(device, n):
    field, x, y = kg.GF2n(n, device=device), rows_of(n, 3, 3, 1), rows_of(n, 3, 2, 2)
    a, b = field(x), field(y)
    right = [
        [reduce(xor, (product(row[k], y[k][c], field.modulus) for k in range(3))) for c in (0, 1)]
        for row in x
    ]
    assert (a @ b).tolist() == a.dot(b).tolist() == right
    assert a @ b[:, 0] == b[:, 0] @ a.T == [row[0] for row in right]
    assert b.sum(axis=1) == b.sum(-1) == [u ^ v for u, v in y]
    assert b.sum(axis=0) == b[0] + b[1] + b[2]
    assert b.sum() == b.sum(0).sum(0) == reduce(xor, y[0] + y[1] + y[2])
    assert (a.rank(), field.concatenate([b, b], axis=1).rank()) == (3, 2)
    assert field.invert(a) @ a == field.identity(3)
    assert field.solve(a, a @ b) == b


@pytest.mark.parametrize(("n", "shape"), [(13, (2, 3)), (233, (2, 3, 4))])
def test_a_matrix_goes_to_numpy_and_back(n, shape):
    field, values = kg.GF2n(n, device="cpu"), rows_of(n, 2, 3, 1)
    a = field(values)
    lent = np.from_dlpack(a)
    assert (a.shape, len(a), lent.shape) == ((2, 3), 2, shape)
    assert np.asarray(a).tolist() == [row.tolist() for row in a] == values
    assert a == field(lent) == field(lent, copy=False) == field(np.asarray(a)) == field([*a])
    assert a == field(a) == a.copy() == -a == values
    assert field(np.asfortranarray(lent)) == a != a.reshape(-1)
    assert np.asarray(field.zeros((0, 3))).shape == (0, 3)


def test_reshape_shares_memory_but_never_with_one_element():
    a, one = F(GRID.astype("i8")), F(3)
    a.reshape(-1)[0] = a.reshape((10, -1))[9, 1] = one.reshape(1)[0] = 77
    assert (a[0, 0], a[3, 4], one) == (77, 77, 3)
    assert repr(a[:2, 1:3]).startswith("<[[0x2, 0x3], [0x7, 0x8]] in GF(2^8)")


KEYS = [
    *[np.s_[1], np.s_[-1, 2], np.s_[:, 3], np.s_[..., 1], np.s_[1:3], np.s_[::-1, 1::2], np.s_[:0]],
    *[np.s_[[3, 0, 3]], np.s_[:, [4, 1]], np.s_[[0, 2], [1, -1]], np.s_[2, [1, 1]], np.s_[[]]],
    *[np.array([2, -1]), np.array([2, 1], "u1"), np.array(2), range(1, 3), np.s_[1, ::-2]],
    *[GRID % 3 == 0, (GRID % 3 == 0).tolist(), (GRID.T % 2 == 0).T, [True, False, False, True]],
    *[np.s_[:, GRID[0] > 2], np.s_[GRID[:, 0] > 5, 0], list(GRID[:, 0] > 5)],
]


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_keys_select_what_numpys_do(device, key):
    field, expected = kg.GF2n(8, device=device), GRID.copy()
    a = field(GRID)
    assert (a[key].shape, a[key].tolist()) == (GRID[key].shape, GRID[key].tolist())
    a[key] = expected[key] = GRID[key] + np.uint8(100)
    assert a == expected
    if GRID[key].shape:
        field.add(a[key], 1, a.at[key])
        expected[key] ^= 1
    assert a == expected
    a[key] = expected[key] = 7
    assert a == expected


def test_a_mask_comes_from_eq_and_equality_stays_one_bool(device):
    field = kg.GF2n(8, device=device)
    a = field([1, 0, 3, 0])
    assert a.eq(0).tolist() == a.eq(field([2, 0, 2, 0])).tolist() == [False, True, False, True]
    assert np.array_equal(field(GRID).eq(field(GRID[1])), GRID[1] == GRID)
    assert a.eq([1, 1, 3, 3]).tolist() == [True, False, True, False]
    assert [x in field(GRID) for x in (7, field(7), 0, GRID[1], (1, 2), None)] == [1, 1, 0, 1, 0, 0]
    assert field([[1, 2]]) == ((1, 2),)
    a[a.eq(0)] = 9
    assert a[~a.eq(9)] == [1, 3]
    assert (field.zeros(4) == 0) is (field.zeros((2, 2)) + 5 == np.uint8(5)) is True
    assert [a == 9, a != 9, field.zeros(4) == 256, field.zeros(4) == -1] == [0, 1, 0, 0]


def test_exponents_may_be_arrays(device):
    field = kg.GF2n(8, device=device)
    assert field(2) ** np.arange(10) == [1, 2, 4, 8, 16, 32, 64, 128, 27, 54]
    a = field([3, 5, 7])
    assert a ** [2**70, -1, 0] == [power(3, 2**70, 0x11B), power(5, 254, 0x11B), 1]
    vandermonde = a.reshape(-1, 1) ** range(3)
    assert vandermonde == [[power(x, e, 0x11B) for e in range(3)] for x in (3, 5, 7)]
    assert a ** np.arange(3).reshape(3, 1) == vandermonde.T
    a **= [1, 2, 1]
    assert a == [3, 17, 7]


def test_out_can_be_part_of_an_array(device):
    field = kg.GF2n(8, device=device)
    c, x = field.zeros((3, 32)), field.random(32, seed=1)
    field.multiply(x, 3, c.at[1])
    field.multiply_add(x, 2, c.at[1])
    field.square(x[:5], c.at[2, 3:8])
    field.add(c[1:], 0, c.at[:2])
    assert (c[0], c[1, 3:8], c[1, 8:]) == (x, x[:5] ** 2, 0)


def test_random_and_concatenate(device):
    field = kg.GF2n(8, device=device)
    assert field.random(6, seed=5).tolist() == F.random((2, 3), seed=5).reshape(6).tolist()
    assert field.random(32) != field.random(32)
    assert field.random().shape == ()
    a = field([1, 2])
    assert field.concatenate([a, [3], a[0]]) == [1, 2, 3, 1]
    assert np.concatenate([field(GRID)] * 2, axis=1) == np.concatenate([GRID] * 2, axis=1)


def test_vectors_become_the_rows_of_a_matrix_without_becoming_ints(device):
    field = kg.GF2n(8, device=device)
    a, b = field.random(100_000, seed=1), field.random(100_000, seed=2)
    tracemalloc.start()
    matrix = field([a, b])
    _, most_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most_bytes < 10_000
    assert matrix.tolist() == [a.tolist(), b.tolist()]
    alone = field([a])
    alone += 1
    assert alone.shape == (1, 100_000)
    assert alone[0] == a + 1


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_pickles_and_deep_copies_keep_everything(device, protocol):
    field = kg.GF2n(233, device=device)
    ring = kg.GF2n(4, 0b10101, ring=True, device=device)
    things = [field, field(3), field([3]), field.random((2, 3)), field.zeros((0, 2)), ring([7])]
    for restored in (pickle.loads(pickle.dumps(things, protocol)), copy.deepcopy(things)):
        assert restored == things
        assert restored[-1].field.is_ring
    code = pickle.loads(pickle.dumps(kg.ReedSolomon(3, 2, "vandermonde", device), protocol))
    assert repr(code) == f"<ReedSolomon(3, 2, 'vandermonde') on {device}>"


def test_a_stored_pickle_opens_on_a_machine_without_its_device():
    stored = (
        b"ckerngauge._pickles\narray_1\n(ckerngauge._pickles\nfield_1\n"
        b"(K\x08C\x02\x1d\x01\x89Vcuda:99\ntR(K\x01K\x02tC\x02\x03\xc8tR."
    )
    assert pickle.loads(stored) == kg.GF2n(8, 0x11D)([[3, 200]])


class GaloisArray(np.ndarray):
    """What kerngauge reads of a class that galois.GF(2**8) makes."""

    name, characteristic, irreducible_poly = "GF(2^8)", 2, 0x11D


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: F(kg.GF2n(8, 0x11D, device="cpu")([3, 5])), "products differ"),
        (lambda: F([kg.GF2n(4, device="cpu")(3)]), r"GF\(2\^4\)"),
        (lambda: F([[1, kg.GF2n(4, device="cpu")(3)]]), "products differ"),
        (lambda: F.add(1, 1, F.zeros(4)[:2].at[:1]), r"c\.at"),
        (lambda: F(GRID.view(GaloisArray)), "products differ"),
        (lambda: np.sum([F([1, 2]), F([1, 2])], axis=0), "plain integers"),
        (lambda: F.multiply(F([1, 2]), 3, F.zeros(4)[:2]), r"c\.at"),
        (lambda: F.square(F(GRID), F(GRID.T).T), r"c\.at"),
        (lambda: F.zeros(4) == F(0), "never equals one element"),
    ],
)
def test_a_likely_mistake_gets_a_warning_at_the_callers_line(call, words):
    with pytest.warns(UserWarning, match=words) as caught:
        call()
    assert {warning.filename for warning in caught} == {__file__}


def test_the_same_calls_are_silent_where_they_are_right(device):
    assert kg.GF2n(8, 0x11D, device="cpu")(GRID.view(GaloisArray)) == GRID
    assert kg.GF2n(8, device=device)(F(GRID)) == GRID
    np.testing.assert_equal(np.asarray([F([1, 2])]), [[1, 2]])
    c = F([1, 2, 3])
    c[:2] *= 2
    F.multiply(c[:2], 3, c[:2].copy())
    assert c == [2, 4, 3]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda a: a @ a, ValueError, "5 and 4 must be equal"),
        (lambda a: a @ 1, ValueError, "one element"),
        (lambda a: a + a.T, ValueError, "do not match"),
        (lambda a: a ** [1, 2], ValueError, "2 exponents"),
        (lambda a: a.reshape(3, -1), ValueError, "20 elements do not make"),
        (lambda a: a.reshape(2, 2, 5), ValueError, "at most 2 sides"),
        (lambda a: a.sum(axis=2), ValueError, "no axis 2"),
        (lambda a: F([[1, 2], [3]]), ValueError, "row 1 does not have 2"),
        (lambda a: F.invert(a), ValueError, "square"),
        (lambda a: F.invert(F([[1, 2], [2, 4]])), kg.SingularMatrix, "rank is 1"),
        (lambda a: F.solve(F.zeros((2, 2)), F([1, 2])), ValueError, "singular"),
        (lambda a: a[4], IndexError, "outside an array of 4"),
        (lambda a: a[0, 0, 0], IndexError, "3 indices"),
        (lambda a: a[[0, 1], [0, 1, 2]], IndexError, "do not pair up"),
        (lambda a: a[[True, False]], IndexError, r"shape \(2\) does not fit \(4\)"),
        (lambda a: a[np.ix_([0, 1], [1, 2])], TypeError, "one dimension"),
        (lambda a: list(a.at), TypeError, "not iterable"),
        (lambda a: F.random(3, 4), TypeError, "seed"),
        (lambda a: a[[0.5]], TypeError, "an index must be an int"),
        (lambda a: a.__setitem__([0, 9], 1), IndexError, "index 9"),
        (lambda a: a.__setitem__(np.s_[:2], a[:3]), ValueError, "cannot go"),
        (lambda a: a.__setitem__(np.s_[:, 0], a[:, :1]), ValueError, "of a vector of 4"),
        (lambda a: F([a[0], a[1, 1:]]), ValueError, "row 1 does not have 5"),
        (lambda a: np.concatenate([a, a], axis=None), TypeError, "only an int"),
        (lambda a: np.concatenate([GRID[:2], GRID[2:]], out=a), TypeError, "only an int"),
        (lambda a: F.add(a, a, a.at[0]), ValueError, "`out` has 5"),
        (lambda a: F.add(a, a, GRID), TypeError, "out must be"),
        (lambda a: kg.GF2n(2**28 + 1), NotImplementedError, r"2\^28"),
        (lambda a: kg.GF2n(2**28 + 1), ValueError, r"2\^28"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(call, error, words):
    a = F(GRID)
    with pytest.raises(error, match=words):
        call(a)
    assert a == GRID
