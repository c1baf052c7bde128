"""Signatures and passphrases, all through libsodium."""

import secrets
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from unicodedata import normalize

from strata.model.errors import NewerFormatError, StrataError

SEALED = b"STRATA-SEALED\n"
_FORMAT = b"\x01"
_SALT_BYTES, _NONCE_BYTES, _KEY_BYTES, _SIGNATURE_BYTES = 16, 24, 32, 64
# Part of format 1, so that no file can ask for more memory than this.
_ARGON2_PASSES, _ARGON2_BYTES = 3, 256 * 2**20


@contextmanager
def _libsodium(refusal: str) -> Iterator[None]:
    try:
        from nacl.exceptions import CryptoError
    except ImportError:
        raise StrataError("Signing and encryption need the extra: install Strata with `[crypto]`.") from None
    try:
        yield
    except (CryptoError, ValueError):
        raise StrataError(refusal) from None


def public_key(seed: str) -> str:
    with _libsodium("The signing key is not 64 hexadecimal digits."):
        from nacl.signing import SigningKey

        return bytes(SigningKey(bytes.fromhex(seed)).verify_key).hex()


def sign(root_hash: str, seed: str) -> str:
    with _libsodium("The signing key is not 64 hexadecimal digits."):
        from nacl.signing import SigningKey

        return f"ed25519:{SigningKey(bytes.fromhex(seed)).sign(root_hash.encode()).signature.hex()}"


def require_signed(root_hash: str, signature: str, key: str) -> None:
    with _libsodium("The file was not signed with that key, or was altered since. Nothing was changed."):
        from nacl.signing import VerifyKey

        # PAM's schema has it in base64, and its SDK in hexadecimal.
        written = signature.removeprefix("ed25519:")
        raw = bytes.fromhex(written) if len(written) == 2 * _SIGNATURE_BYTES else b64decode(written)
        VerifyKey(bytes.fromhex(key.removeprefix("ed25519:"))).verify(root_hash.encode(), raw)


def seal(data: bytes, passphrase: str) -> bytes:
    with _libsodium("The file could not be encrypted."):
        from nacl.secret import Aead

        salt = secrets.token_bytes(_SALT_BYTES)
        header = SEALED + _FORMAT + salt
        return header + bytes(Aead(_key(passphrase, salt)).encrypt(data, header, secrets.token_bytes(_NONCE_BYTES)))


def unseal(data: bytes, passphrase: str) -> bytes:
    start = len(SEALED) + len(_FORMAT)
    if data[len(SEALED) : start] > _FORMAT:
        raise NewerFormatError("The encrypted file", data[len(SEALED)])
    with _libsodium("The passphrase is wrong, or the file was altered or cut short. Nothing was changed."):
        from nacl.secret import Aead

        header = data[: start + _SALT_BYTES]
        return Aead(_key(passphrase, header[start:])).decrypt(data[len(header) :], header)


def _key(passphrase: str, salt: bytes) -> bytes:
    from nacl.pwhash import argon2id

    password = normalize("NFC", passphrase).encode(errors="surrogateescape")
    return argon2id.kdf(_KEY_BYTES, password, salt, _ARGON2_PASSES, _ARGON2_BYTES)
