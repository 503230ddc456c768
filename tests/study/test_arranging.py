from tests.desk import node


def test_cards_that_give_each_other_away_are_kept_apart(desk):
    texts = [
        "Capital of France :: Paris",
        "River of Paris :: Seine",
        *(f"Q{n} :: A{n}" for n in range(3)),
    ]
    desk.draw(*(node(text, text, y=n) for n, text in enumerate(texts)))
    desk.wait(days=1)
    assert [offer.front for offer in desk.offers()] == [
        "Capital of France",
        "Q0",
        "Q1",
        "Q2",
        "River of Paris",
    ]
