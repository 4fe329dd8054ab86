"""Keys made from clean text."""

from hashlib import blake2b


def text_digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def document_key(side: str, title: str, text: str) -> int:
    """Names a passage's article or page, in every study: a page by its title, all else by its text."""
    name = f"page\0{title}" if side == "wiki" and title else text
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)
