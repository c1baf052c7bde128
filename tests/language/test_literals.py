import pytest

from strata.language.literals import literals_not_in, names_not_in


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
        (r"It is in C:\pots", "pots", [r"C:\pots"]),
        ("See https://example.com/b", "See https://example.com/a", ["https://example.com/b"]),
        ("See example.com", "See bad-example.com or example.com.test", ["example.com"]),
        ("Set KILN_HEAT", "Set the kiln heat", ["KILN_HEAT"]),
        ("每秒 60/分钟, mp3/wav", "60 次, wav or mp3", []),
        ("See pots/glaze.md", "pots and glaze.md", ["pots/glaze.md"]),
        ("It keeps 29 copies in 3 places", "2026-03-29", ["29", "3"]),
        ("Due 2026-04-15, at 9:00", "Due 15 April 2026, 9am", []),
        ("3月29日完成", "2026-03-29", []),
        ("Run `rm -r /tmp`", "Run `rm -r /tmp/build`", ["rm -r /tmp"]),
        ("It is in /srv/app", "It is in /srv/app/cache", ["/srv/app"]),
        ("Run `git branch -D`", "Run `git branch -d`", ["git branch -D"]),
        ("It is -5 outside; give 7 ml", "It is 5 outside; give .7 ml", ["-5", "7"]),
        ("Port 9092, at 10.0.0.5, read/write", "It is on 10.0.0.5:9092", []),
        ("The kiln cost 900 CHF", "The kiln cost 900€", ["900 CHF"]),
        ("It sold for 12k$", "It sold for 12k€", ["12k$"]),
        ("It sold for €12k", "It sold for 12k €", []),
        ("Tea/coffee and/or cake, e.g. at noon", "coffee or tea", []),
    ],
)
def test_what_a_text_did_not_get_from_its_grounds(text, grounds, expected):
    assert literals_not_in(text, grounds) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("The store (Redis) is full", ["Redis"]), ("Postgres + Redis", ["Redis"]), ("The store (Postgres) is full", [])],
)
def test_a_name_in_brackets_or_in_a_sum_is_a_name(text, expected):
    assert names_not_in(text, "The Postgres store is full") == expected
