import pytest

from strata.language.literals import literals_not_in


@pytest.mark.parametrize(
    ("text", "grounds", "expected"),
    [
        ("It closes at 19:45", "Bus 19 costs 45", ["19:45"]),
        ("Port 80", "Port 8080", ["80"]),
        ("Version 2.1", "Version 2.1.3", ["2.1"]),
        ("It costs 1,200", "1200 EUR", []),
        ("Since March 9, 2026", "2026-03-09", []),
        ("Since 2026-09-03", "2026-03-09", ["2026-09-03"]),
        ("端口是５４３２", "端口5432", []),
        ("端口是5433", "端口5432", ["5433"]),
        ("Run `rm -r /`", "Run `rm -r /tmp`", ["rm -r /"]),
        ("Run `make all`.", "we ran make all", []),
        ("Use --force", "Use force", ["--force"]),
        ("It is in ~/pots/glaze.md.", "See `~/pots/glaze.md`", []),
        ("It is in glaze.md", "See ~/pots/glaze.md", []),
        ("It is in /etc/pots", "It is in etc, with the pots", ["/etc/pots"]),
        ("文件在/etc/pots里", "文件", ["/etc/pots"]),
        (r"It is in C:\pots", "pots", [r"c:\pots"]),
        ("See https://example.com/b", "See https://example.com/a", ["https://example.com/b"]),
        ("See example.com", "See bad-example.com or example.com.test", ["example.com"]),
        ("Set KILN_HEAT", "Set the kiln heat", ["kiln_heat"]),
        ("每秒 60/分钟, mp3/wav", "60 次, wav or mp3", []),
        ("See pots/glaze.md", "pots and glaze.md", ["pots/glaze.md"]),
        ("Tea/coffee and/or cake, e.g. at noon", "coffee or tea", []),
    ],
)
def test_what_a_text_did_not_get_from_its_grounds(text, grounds, expected):
    assert literals_not_in(text, grounds) == expected
