"""CuPy's and torch's arrays on a GPU: no copy, and every stream in order."""

import hashlib

import numpy as np
import pytest

import kerngauge as kg
from oracle import noise

KEY, IV = noise(16, 2), noise(16, 3)
DATA = np.frombuffer(noise(1 << 16), np.uint8).reshape(-1, 64)


class CuPy:
    def __init__(self):
        self.xp = pytest.importorskip("cupy")

    def put(self, values):
        return self.xp.asarray(values)

    def get(self, array):
        return array.get()

    def address(self, array):
        return array.data.ptr

    def side_stream(self):
        return self.xp.cuda.Stream(non_blocking=True)


class Torch:
    def __init__(self):
        self.xp = pytest.importorskip("torch")

    def put(self, values):
        return self.xp.from_numpy(values.copy()).cuda()

    def get(self, array):
        return array.cpu().numpy()

    def address(self, array):
        return array.data_ptr()

    def side_stream(self):
        return self.xp.cuda.stream(self.xp.cuda.Stream())


@pytest.fixture(params=[CuPy, Torch])
def library(request):
    if kg.devices()[0].id != "cuda:0":
        pytest.skip("no CUDA device")
    return request.param()


def on_cpu(values):
    return kg.AES(KEY, "cpu").ctr(values, IV)


@pytest.mark.parametrize("part", [np.s_[:], np.s_[::2, 3:40], np.s_[1, 1:], np.s_[:0]])
def test_a_cipher_gives_an_array_of_the_same_library(library, part):
    data = library.put(DATA)[part]
    result = kg.AES(KEY, "cuda:0").ctr(data, IV)
    assert type(result) is type(data)
    assert np.array_equal(library.get(result), on_cpu(DATA[part]))


def test_in_place_it_writes_nothing_beside_its_slice(library):
    whole, expected = library.put(DATA.ravel()), DATA.ravel().copy()
    aes = kg.AES(KEY, "cuda:0")
    for part in (np.s_[16:1001], np.s_[2003:3000]):
        aes.ctr(whole[part], IV, out=whole[part])
        expected[part] = on_cpu(expected[part])
    field = kg.GF2n(8, device="cuda:0")
    shared = field(whole[4096:4101], copy=False)
    field.square(shared, shared)
    expected[4096:4101] = kg.GF2n(8, device="cpu")(expected[4096:4101]).square()
    assert np.array_equal(library.get(whole), expected)
    with pytest.raises(ValueError, match="overlap in part"):
        aes.ctr(whole[:64], IV, out=whole[16:80])


def test_rows_are_hashed_where_they_lie(library):
    digests = library.get(kg.hash_many("sha256", library.put(DATA)[:, 1:], keep=20))
    assert list(map(bytes, digests)) == [hashlib.sha256(row[1:]).digest()[:20] for row in DATA]


@pytest.mark.parametrize(("n", "dtype", "shape"), [(8, "u1", (-1,)), (128, "i8", (-1, 2))])
def test_a_field_shares_arrays_both_ways(library, n, dtype, shape):
    values = DATA.view(dtype).reshape(shape)
    field, theirs = kg.GF2n(n, device="cuda:0"), library.put(values)
    ours = field(theirs)
    assert library.address(library.xp.from_dlpack(ours)) == library.address(theirs)
    assert library.address(library.xp.from_dlpack(field(theirs, copy=True))) != library.address(
        theirs
    )
    squares = library.xp.from_dlpack(ours * ours)
    assert (
        library.get(squares).tobytes()
        == (kg.GF2n(n, device="cpu").from_bytes(values) ** 2).tobytes()
    )
    assert field(theirs[1::2]) == ours[1::2]
    assert field(theirs[1:]) == ours[1:]
    assert field.from_bytes(library.put(DATA)) == ours


def test_what_does_not_fit_is_refused(library):
    data = library.put(DATA.ravel())
    with pytest.raises(ValueError, match="is on cuda:0, but the call runs on cpu"):
        kg.AES(KEY, "cpu").ctr(data, IV)
    with pytest.raises(ValueError, match="is on cuda:0, but the call runs on cpu"):
        kg.GF2n(8, device="cpu")(1) + kg.GF2n(8, device="cuda:0")(data)
    with pytest.raises(ValueError, match="both be on the GPU"):
        kg.AES(KEY, "cuda:0").ctr(data, IV, out=bytearray(len(data)))
    with pytest.raises(ValueError, match="one or two dimensions of uint16"):
        kg.GF2n(16, device="cuda:0")(data)
    with pytest.raises(ValueError, match=f"element {np.argmax(DATA.ravel() > 127)} has 8 bits"):
        kg.GF2n(7, device="cuda:0")(data)


def late(library, array):
    """Adds 1 to the array, behind some tens of milliseconds of other work."""
    ballast = library.put(np.zeros(1 << 28, np.uint8))
    for _ in range(100):
        ballast += 1
    array += 1
    return ballast


@pytest.mark.parametrize("attempt", ["cold", "warm"])
def test_a_cipher_keeps_its_place_in_their_stream(library, attempt):
    aes = kg.AES(KEY, "cuda:0")
    with library.side_stream():
        data = library.put(DATA)
        _ballast = late(library, data)
        result = aes.ctr(data, IV)
        data *= 0
        assert np.array_equal(library.get(result + 0), on_cpu(DATA + 1))


@pytest.mark.parametrize("attempt", ["cold", "warm"])
@pytest.mark.parametrize("owner", ["theirs", "ours"])
def test_a_shared_array_keeps_its_place_in_their_stream(library, owner, attempt):
    field, values = kg.GF2n(8, device="cuda:0"), DATA.ravel()
    expected = np.asarray(kg.GF2n(8, device="cpu")(values + 1).square())
    ballast = field.zeros(1 << 28)
    with library.side_stream():
        ours = field(library.put(values) if owner == "theirs" else values)
        theirs = library.xp.from_dlpack(ours)
        _ballast = late(library, theirs)
        squares = ours.square()  # This must wait for them,
        for _ in range(300):
            field.square(ballast, ballast)
        field.square(ours, ours)
        assert np.array_equal(library.get(theirs + 0), expected)  # they for this,
        for _ in range(300):
            field.square(ballast, ballast)
        last = squares + field.zeros(1)
        assert np.array_equal(library.get(library.xp.from_dlpack(last) + 0), expected)  # and this.


def test_lent_memory_is_not_used_again_while_they_read_it(library):
    field, values = kg.GF2n(8, device="cuda:0"), DATA.ravel()
    for _ in range(2):
        with library.side_stream():
            theirs = library.xp.from_dlpack(field(values))
            _ballast = late(library, theirs)
            seen = theirs + 0
            del theirs
            _next = field.zeros(len(values))
            assert np.array_equal(library.get(seen), values + 1)


class Stranger:
    """A library of which only DLPack is known."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def test_any_other_library_is_ordered_by_dlpack_and_waited_for(library):
    aes = kg.AES(KEY, "cuda:0")
    for _ in range(2):
        with library.side_stream():
            data = library.put(DATA)
            _ballast = late(library, data)
            aes.ctr(Stranger(data), IV, out=Stranger(data))
            assert np.array_equal(library.get(data), on_cpu(DATA + 1))
    with pytest.raises(TypeError, match="give out="):
        aes.ctr(Stranger(data), IV)


def test_torchs_tensors_on_the_host_are_as_numpys(device):
    torch = pytest.importorskip("torch")
    data = torch.from_numpy(DATA.copy()).T
    assert np.array_equal(kg.AES(KEY, device).ctr(data, IV).numpy(), on_cpu(DATA.T))
    assert kg.GF2n(8, device=device)(data[0]) == DATA[:, 0]


def test_a_matrix_is_shared_and_indexed_by_the_librarys_arrays(library):
    field, theirs = kg.GF2n(8, device="cuda:0"), library.put(DATA)
    a, on_host = field(theirs), kg.GF2n(8, device="cpu")(DATA)
    assert np.array_equal(library.get(library.xp.from_dlpack(a.T @ a)), on_host.T @ on_host)
    assert a[theirs[:, 0] > 250] == DATA[DATA[:, 0] > 250]
    assert a[library.put(np.array([5, -1]))] == DATA[[5, -1]]
    with library.side_stream():
        a.reshape(-1)[::64] = 7
        assert (library.get(theirs[:, 0]) == 7).all()


def test_a_wide_code_outlives_the_stream_that_it_ran_on(library):
    code, data = kg.ReedSolomon(1024, 10, device="cuda:0"), library.put(DATA)
    for _ in range(3):
        with library.side_stream():
            assert np.array_equal(
                library.get(code.encode(data)), kg.ReedSolomon(1024, 10, device="cpu").encode(DATA)
            )


def test_gcm_and_blake3_work_where_the_array_is(library):
    gcm, data = kg.AESGCM(KEY, "cuda:0"), library.put(DATA)
    sealed = gcm.encrypt(IV, data, b"name")
    assert type(sealed) is type(data)
    assert np.array_equal(library.get(sealed), kg.AESGCM(KEY, "cpu").encrypt(IV, DATA, b"name"))
    assert kg.digest("blake3", gcm.decrypt(IV, sealed, b"name")) == kg.digest("blake3", DATA, "cpu")
    with pytest.raises(kg.InvalidTag) as raised:
        gcm.decrypt_many([IV, IV], [sealed, sealed], [b"name", b"other"])
    assert raised.value.failed == [1]
