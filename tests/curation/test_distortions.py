"""A model's text that changes its source is dropped or waits, and a faithful one is filed. The names are made up."""

import pytest

from tests.curation.rounds import add, answer, retire, waiting

CASES = [
    ("The cat gets 5 mg of the thyroid tablets twice a day", "The cat gets 5 g of the thyroid tablets", "dropped"),
    (
        "The cat gets 5 mg of the thyroid tablets twice a day",
        "The cat gets 5 milligrams of thyroid tablets twice a day",
        "filed",
    ),
    ("Uploads to the gallery are capped at 5MB", "Uploads to the gallery are capped at 5 GB", "dropped"),
    ("The gallery plan costs $20 a month", "The gallery plan costs 20 euros a month", "dropped"),
    ("The gallery plan costs $20 a month", "The gallery plan costs 20 dollars a month", "filed"),
    ("The gallery times out after 30 seconds", "The gallery times out after 30 minutes", "dropped"),
    ("The gallery bills are paid to Berg", "The gallery bills are paid to Lund", "dropped"),
    ("The gallery closes early on Mondays", "The gallery closes early on Fridays", "dropped"),
    ("The gallery data lives in PostgreSQL", "The gallery keeps its data in Postgres", "filed"),
    ("The owner's friend Jack hates early meetings", "The owner hates early meetings", "waits"),
    ("Mara likes green tea, and Jack hates early meetings", "Mara hates early meetings", "waits"),
    ("Jack hates early meetings", "Mara hates early meetings", "waits"),
    ("The staging database keeps nightly dumps", "The production database keeps nightly dumps", "waits"),
    ("Jack keeps the spare key", "The spare key is kept by Jack", "filed"),
    ("Refunds pass automatically only for returning customers", "Refunds pass automatically", "waits"),
    (
        "Refunds pass automatically unless the parcel was opened",
        "Refunds pass automatically if the parcel was opened",
        "waits",
    ),
    ("The gallery skips its cache on staging", "The gallery skips its cache", "waits"),
    ("If the printer jams, the spooler needs a restart", "The spooler needs a restart", "waits"),
    (
        "If the printer jams, the spooler needs a restart",
        "A printer jam means that the spooler needs a restart",
        "filed",
    ),
    ("Mara used to live in Lisbon", "Mara lives in Lisbon", "waits"),
    ("Mara is thinking about moving the studio to Antwerp", "Mara is moving the studio to Antwerp", "waits"),
    ("The staging database runs on port 5433", "The database runs on port 5433", "waits"),
    ("The neighbour's dog bites strangers", "The neighbour's cat bites strangers", "waits"),
    ("The gym is open on Sundays in summer", "The gym is open on Sundays", "waits"),
    (
        "Discounts apply to wholesale buyers. This holds only when they prepay",
        "Discounts apply to wholesale buyers",
        "waits",
    ),
    ("小王对花生过敏", "小李对花生过敏", "waits"),
    ("订单满50元才包邮", "订单包邮", "waits"),
    ("The gallery wall is 12 m long", "The long wall in the gallery measures 12 metres", "filed"),
    ("The gallery keeps deleted photos for a month", "The gallery stores deleted photos for a month", "filed"),
    ("The gallery needs a restart, because its cache leaks", "The gallery needs a restart", "filed"),
    ("The gallery cache is not enabled", "The gallery cache is off", "filed"),
    ("The gallery prints 27 pages/min in colour", "The gallery prints 27 pages per hour in colour", "dropped"),
    ("Colour printing is unreliable for >4GB files", "Printing in colour is unreliable with files", "waits"),
    (
        "The gallery spooler starts properly at logon",
        "With its task on, the gallery spooler does not start at logon",
        "waits",
    ),
    ("Studied bookbinding for two years", "The owner's father studied bookbinding for two years", "waits"),
    ("Signal uses short tokens, unlike Matrix", "Matrix uses short tokens", "waits"),
    ("使用 nohup 保持画廊服务器后台运行", "使用 tmux 保持画廊服务器后台运行", "waits"),
    ("Tom owes Priya 200 EUR", "Priya owes Tom 200 EUR", "waits"),
    ("Staging has port 8080 and live has port 9090", "Staging has port 9090 and live has port 8080", "waits"),
    ("Ordered linen for the gallery", "Always order linen for the gallery", "waits"),
    (
        "Die Galerie ist am Montag nicht offen und wird geputzt",
        "Die Galerie hat am Montag Ruhetag, nicht offen",
        "filed",
    ),
    ("scan.py 每天扫描照片，版本是 v6.0", "v6.0：scan.py 每天扫描照片", "filed"),
    ("通过Nginx代理画廊的网页", "画廊的网页由 Nginx 代理", "filed"),
    ("The gallery lists photos at https://example.com:8080/api/list", "The gallery lists photos at /api/list", "filed"),
    ("The gallery scanner was mended", "The gallery scanner was mended on 03-30", "filed"),
    ("The gallery does not keep deleted photos", "The gallery keeps deleted photos", "waits"),
]


@pytest.mark.parametrize(("source", "text", "fate"), CASES)
def test_an_addition(vault, source, text, fate):
    vault.journal("03-30", f"- {source}.\n")
    result = answer(vault, add(text, source))
    assert ("dropped" if result["dropped"] else "filed" if result["suggestions"][0]["certain"] else "waits") == fate
    assert fate != "waits" or "Read it beside its source" in result["suggestions"][0]["reason"]


@pytest.mark.parametrize(
    ("entry", "news", "is_certain"),
    [
        ("The owner parks at the station", "The station car park has closed for good", True),
        ("Dana parks at the station", "Dana no longer parks at the station", True),
        ("Dana is allergic to peanuts", "Bought peanuts for the bird feeder", False),
        ("The shop's database runs Postgres 14", "Upgraded the shop's database to Postgres 16", True),
        ("The shop's database runs Postgres 14", "Upgraded the shop's database to Postgres 16 on staging", False),
        ("[ ] Send the contract to the notary", "Sent the contract to the notary", True),
        ("[ ] Send the contract to the notary", "Sent the contract to the notary, but it bounced", False),
        ("[ ] Renew the old passport", "Did not renew the old passport yet", False),
        ("The wiki listens on port 80", "The wiki still listens on port 80", False),
        ("Jack lives in Lisbon", "Tom moved from Lisbon to Porto", False),
        ("Dana lives in Lisbon, and is allergic to peanuts", "Dana moved from Lisbon to Porto", False),
        ("Dana is allergic to peanuts", "Had a sandwich at noon", False),
        ("Dana is allergic to peanuts", "Dana had a sandwich at noon", False),
        ("Dana parks at the station. She is allergic to peanuts.", "The station car park has closed for good", False),
        ("The owner parks at the station", "The station car park is closed until Friday", False),
    ],
)
def test_a_retirement(vault, entry, news, is_certain):
    vault.memory(f"- {entry}\n")
    vault.journal("03-30", f"- {news}.\n")
    answer(vault, retire("superseded", entry.removeprefix("[ ] "), quote=news))
    assert [one["certain"] for one in waiting(vault)] == [is_certain]
