import hmac
import pickle

import numpy as np
import pytest

import kerngauge as kg
from oracle import noise

KEY, NONCE = noise(16, 2), noise(12, 3)


def flipped(data, at):
    result = bytearray(data)
    result[at] ^= 1
    return result


def test_it_gives_the_answers_of_the_gcm_specification(device):
    gcm = kg.AESGCM(bytes(16), device)
    assert gcm.encrypt(bytes(12), b"", None).hex() == "58e2fccefa7e3061367f1d57a4e7455a"
    sealed = gcm.encrypt(bytes(12), bytes(16), None)
    assert sealed.hex() == "0388dace60b6a392f328c2b971b2fe78ab6e47d42cec13bdf53a67b21257bddf"
    assert gcm.decrypt(bytes(12), sealed, None) == bytes(16)
    short = kg.AESGCM(bytes(16), device, tag_length=12)
    assert short.encrypt(bytes(12), bytes(16)) == sealed[:-4]
    assert (short.device, short.tag_length) == (device, 12)


def test_it_takes_the_keywords_of_cryptography():
    gcm = kg.AESGCM(key=kg.AESGCM.generate_key(bit_length=192), device="cpu")
    sealed, plain = bytearray(20), bytearray(4)
    assert gcm.encrypt_into(nonce=NONCE, data=b"text", associated_data=b"a", buf=sealed) == 20
    assert gcm.decrypt_into(NONCE, sealed, b"a", plain) == 4
    assert plain == gcm.decrypt(nonce=NONCE, data=sealed, associated_data=b"a") == b"text"
    assert kg.AESGCM.generate_key(256) != kg.AESGCM.generate_key(256)


def test_an_array_is_read_as_its_bytes_in_c_order(device):
    gcm, values = kg.AESGCM(KEY, device), np.arange(600, dtype="f4").reshape(20, 30).T
    sealed = gcm.encrypt(NONCE, values)
    assert (sealed.dtype, sealed.shape) == (np.uint8, (2416,))
    assert sealed.tobytes() == gcm.encrypt(NONCE, values.tobytes())
    assert np.array_equal(gcm.decrypt(NONCE, sealed, out=np.zeros((30, 20), "f4")), values)


@pytest.mark.parametrize("at", [0, 4999, 5000, -1])
def test_a_wrong_tag_releases_nothing(device, at):
    gcm = kg.AESGCM(KEY, device)
    forged, out = flipped(gcm.encrypt(NONCE, noise(5000)), at), bytearray(b"x" * 5000)
    with pytest.raises(kg.InvalidTag):
        gcm.decrypt(NONCE, forged, out=out)
    assert out == bytes(5000)
    place = bytearray(forged)
    with pytest.raises(kg.InvalidTag):
        gcm.decrypt(NONCE, place, out=memoryview(place)[:5000])
    assert place == forged


def test_a_list_gives_what_single_calls_give_and_names_its_failures(device):
    gcm, texts = kg.AESGCM(KEY, device), [noise(size) for size in (0, 1, 16, 700, 5000)]
    nonces, extras = [noise(size, 4) for size in (12, 1, 13, 60, 8)], [b"a", None, b"", KEY, b"b"]
    sealed = gcm.encrypt_many(nonces, texts, extras)
    assert sealed == list(map(gcm.encrypt, nonces, texts, extras))
    assert gcm.decrypt_many(nonces, sealed, extras) == texts
    assert gcm.encrypt_many([], []) == []
    sealed[0], sealed[3] = flipped(sealed[0], 0), flipped(sealed[3], 9)
    with pytest.raises(kg.InvalidTag) as raised:
        gcm.decrypt_many(nonces, sealed, extras)
    assert raised.value.failed == pickle.loads(pickle.dumps(raised.value)).failed == [0, 3]


def test_the_sound_rows_of_an_array_are_decrypted_beside_a_forged_one(device):
    gcm = kg.AESGCM(KEY, device)
    rows = np.frombuffer(noise(700), np.uint8).reshape(7, 100)
    nonces = np.arange(21, dtype=np.uint32).reshape(7, 3)
    sealed = gcm.encrypt_many(nonces, rows)
    assert np.array_equal(sealed, list(map(gcm.encrypt, nonces, rows)))
    assert gcm.encrypt_many([], rows[:0]).shape == (0, 116)
    assert gcm.decrypt_many([], sealed[:0]).shape == (0, 100)
    sealed[2, 50] ^= 1
    out = np.ones_like(rows)
    with pytest.raises(kg.InvalidTag) as raised:
        gcm.decrypt_many(nonces, sealed, out=out)
    assert raised.value.failed == [2]
    assert np.array_equal(out, rows * (np.arange(7) != 2)[:, None])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda gcm, out: kg.AESGCM(KEY, "cpu", tag_length=3), "tag"),
        (lambda gcm, out: kg.AESGCM.generate_key(16), "128, 192 or 256 bits"),
        (lambda gcm, out: gcm.encrypt(b"", b"text", out=out), "nonce"),
        (lambda gcm, out: gcm.encrypt(NONCE, b"texts", out=out), "21"),
        (lambda gcm, out: gcm.decrypt(NONCE, bytes(15), out=out), "tag"),
        (lambda gcm, out: gcm.encrypt_many([NONCE], [b"a", b"b"]), "2 messages, but nonces has 1"),
        (lambda gcm, out: gcm.encrypt_many([NONCE], [b"a"], []), "associated_data has 0"),
        (lambda gcm, out: gcm.encrypt_many(NONCE, [b"a"]), "nonces must be a list"),
        (lambda gcm, out: gcm.decrypt_many([NONCE], [b"a"]), "tag"),
        (lambda gcm, out: gcm.encrypt_many([NONCE], np.zeros((1, 3), "u1"), out=out), "have 19"),
        (lambda gcm, out: gcm.encrypt_many([NONCE], out, sizes=[19], in_place=True), "come to 19"),
        (
            lambda gcm, out: gcm.encrypt_many([NONCE] * 2, out, sizes=[2**62] * 2),
            "more than the 20",
        ),
        (lambda gcm, out: gcm.encrypt_many([NONCE], [b"a"], sizes=[1]), "one array"),
        (
            lambda gcm, out: gcm.encrypt_many([NONCE] * 2, out, sizes=[16, 4], in_place=True),
            "1 has 4",
        ),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(call, words):
    out = bytearray(b"x" * 20)
    with pytest.raises(ValueError, match=words):
        call(kg.AESGCM(KEY, "cpu"), out)
    assert out == b"x" * 20


def test_the_rows_of_an_array_are_done_in_place(device):
    gcm, nonces = kg.AESGCM(KEY, device), [noise(12, i) for i in range(3)]
    rows = np.frombuffer(noise(3 * 50, 9), np.uint8).reshape(3, 50).copy()
    plain = rows[:, :34].copy()
    assert gcm.encrypt_many(nonces, rows, in_place=True) is rows
    assert np.array_equal(rows, gcm.encrypt_many(nonces, plain))
    rows[1, 0] ^= 1
    forged = rows[1].copy()
    with pytest.raises(kg.InvalidTag) as caught:
        gcm.decrypt_many(nonces, rows, in_place=True)
    assert caught.value.failed == [1]
    assert np.array_equal(rows[1], forged)
    assert np.array_equal(rows[::2, :34], plain[::2])


def test_messages_of_mixed_sizes_are_done_within_one_array(device):
    gcm, texts = kg.AESGCM(KEY, device), [noise(size) for size in (33, 0, 5000, 7)]
    nonces, sizes = [noise(12, i) for i in range(4)], np.array([33, 0, 5000, 7])
    sealed = b"".join(map(gcm.encrypt, nonces, texts))
    assert gcm.encrypt_many(nonces, b"".join(texts), sizes=sizes) == sealed
    plain = gcm.decrypt_many(nonces, np.frombuffer(sealed, "u1"), sizes=sizes + 16)
    assert (plain.shape, plain.tobytes()) == ((5040,), b"".join(texts))

    place = bytearray().join(text + bytes(16) for text in texts)
    gcm.encrypt_many(nonces, place, sizes=sizes + 16, in_place=True)
    assert place == sealed
    place[0] ^= 1
    with pytest.raises(kg.InvalidTag) as caught:
        gcm.decrypt_many(nonces, place, sizes=sizes + 16, in_place=True)
    assert caught.value.failed == [0]
    assert place[:49] == flipped(sealed[:49], 0)
    assert (place[65:5065], place[5081:5088]) == (texts[2], texts[3])


def test_a_message_that_was_cut_short_has_an_invalid_tag():
    with pytest.raises(kg.InvalidTag, match="15 bytes, which is shorter than its tag") as caught:
        kg.AESGCM(KEY, "cpu").decrypt(NONCE, bytes(15))
    assert caught.value.failed == [0]


def test_a_batch_names_the_message_that_is_shorter_than_its_tag():
    with pytest.raises(ValueError, match="message 1 has 1 bytes"):
        kg.AESGCM(KEY, "cpu").decrypt_many([NONCE, NONCE], [bytes(20), b"a"])


def test_hmac_takes_blake3_as_it_takes_a_hash_of_hashlib():
    def digest(data):
        return kg.digest("blake3", data)

    inner, outer = (bytes(byte ^ pad for byte in KEY.ljust(64, b"\0")) for pad in (0x36, 0x5C))
    mac = hmac.new(KEY, b"abc", kg.Blake3)
    assert mac.digest() == digest(outer + digest(inner + b"abc"))
    assert (mac.name, mac.digest_size) == ("hmac-blake3", 32)
