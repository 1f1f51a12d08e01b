"""A made crawl with one of each doubt."""

import base64
import gzip
import hashlib

DATE = "2004-05-06T07:08:09Z"
LATIN = "text/html; charset=iso-8859-1"
UTF8 = "text/html; charset=utf-8"
RUSSIAN = "С понедельника читальный зал работает до восьми. Январская Выставка уже открыта."
HEBREW = "הספרייה העירונית פתוחה בכל יום מלבד שבת, וכולם מוזמנים לבוא ולקרוא."
FRENCH = "La bibliothèque est fermée à côté de l'école, où les élèves déjeunent."
CZECH = "Městská knihovna je otevřena každý všední den, půjčování knih je zdarma."
HOSTILE = "</script><!--<img src=x onerror=alert(1)> \u202e=1+1 Привет, читатель!"


def record(url, content_type, body, *, date=DATE, kind="response"):
    block = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n".encode()
    block += body if kind == "response" else b""
    fields = {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<urn:test:{hashlib.sha1((date + url).encode()).hexdigest()}>",
        "WARC-Target-URI": url,
        "WARC-Date": date,
        "WARC-Payload-Digest": f"sha1:{base64.b32encode(hashlib.sha1(body).digest()).decode()}",
        "Content-Type": "application/http; msgtype=response",
        "Content-Length": len(block),
    }
    header = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return gzip.compress(f"WARC/1.0\r\n{header}\r\n".encode() + block + b"\r\n\r\n")


def page(text, codec):
    return f"<html><body><p>{text}</p></body></html>".encode(codec)


def price(number):
    """One byte is € or ¤ or something else, and nothing says which."""
    return f"Model {number}: 1{number}0 €"


def crawl():
    shop = [
        record(f"http://shop.example/prices/{n}.html", "text/html", page(price(n), "iso8859-15"))
        for n in range(1, 7)
    ]
    library = [
        record(f"http://library.example/{path}", LATIN, page(f"{RUSSIAN}<p>{path}", "cp1251"))
        for path in ("news/1", "news/2", "about*")
    ]
    later = "2015-01-02T03:04:05Z"
    return b"".join(
        [
            *shop,
            *library,
            record("http://library.example/news/1", UTF8, page(RUSSIAN, "utf-8"), date=later),
            record(
                "http://library.example/copy",
                LATIN,
                page(f"{RUSSIAN}<p>news/2", "cp1251"),
                date=later,
                kind="revisit",
            ),
            record(
                "http://library.example/koi", "text/html; charset=koi8-r", page(RUSSIAN, "koi8-r")
            ),
            record("http://sifria.example/", LATIN, page(HEBREW, "cp1255")),
            record("http://ecole.example/", UTF8, page(FRENCH.encode().decode("cp1252"), "utf-8")),
            record("http://knihovna.example/", LATIN, page(CZECH, "utf-8")),
            record(
                "http://lost.example/",
                UTF8,
                page(RUSSIAN.encode("cp1251").decode(errors="replace") * 3, "utf-8"),
            ),
            record("http://wide.example/", "text/html", page(RUSSIAN, "utf-16-le")),
            record(
                'http://hostile.example/"><script>alert(2)</script>\u202e,=1',
                "text/plain; charset=iso-8859-1",
                HOSTILE.encode(),
            ),
            record('=HYPERLINK("http://a.example")', LATIN, page(RUSSIAN, "cp1251")),
            record("http://sound.example/", UTF8, page(CZECH, "utf-8")),
        ]
    )
