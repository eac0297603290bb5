import pytest
from hypothesis import given
from hypothesis import strategies as st

from fliperama.services.stats.glicko import GlickoRating, rate, rate_match, rest

skills = st.builds(GlickoRating, st.floats(100, 3500), st.floats(30, 350), st.floats(0.03, 0.1))


def test_glickmans_worked_example_comes_out_right():
    results = [
        (GlickoRating(1400, 30), 1),
        (GlickoRating(1550, 100), 0),
        (GlickoRating(1700, 300), 0),
    ]
    after = rate(GlickoRating(1500, 200, 0.06), results)
    assert (after.rating, after.deviation) == pytest.approx((1464.06, 151.52), abs=0.02)
    assert after.volatility == pytest.approx(0.05999, abs=0.00001)


@given(skills, skills)
def test_a_winner_never_falls_and_a_loser_never_rises(winner, loser):
    won, lost = rate_match([winner, loser], (0, 1), (1, 2))
    assert won.rating >= winner.rating
    assert lost.rating <= loser.rating
    assert won.rating == pytest.approx(rate(winner, [(loser, 1)]).rating)


def test_a_first_match_moves_two_new_players_162_points():
    after = rate_match([GlickoRating(), GlickoRating()], (0, 1), (1, 2))
    assert [round(player.rating) for player in after] == [1662, 1338]


def test_a_draw_draws_ratings_together():
    strong, weak = rate_match([GlickoRating(1700, 80), GlickoRating(1400, 80)], (0, 1), (1, 1))
    assert 1400 < weak.rating < strong.rating < 1700


def test_being_carried_by_a_strong_partner_earns_little():
    def gain(partner):
        four = [
            GlickoRating(1500, 80),
            GlickoRating(1500, 80),
            GlickoRating(partner, 80),
            GlickoRating(1500, 80),
        ]
        return rate_match(four, (0, 1, 0, 1), (1, 2, 1, 2))[0].rating - 1500

    assert 0 < gain(partner=2100) < gain(partner=1500) < gain(partner=900)


def test_rest_makes_a_rating_less_certain_but_never_less_than_a_new_one():
    assert rest(GlickoRating(1800, 60), 0) == GlickoRating(1800, 60)
    assert 60 < rest(GlickoRating(1800, 60), 10).deviation < 350
    assert rest(GlickoRating(1800, 60), 10_000) == GlickoRating(1800, 350)
