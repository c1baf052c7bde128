from hypothesis import given
from hypothesis import strategies as st

from strata.judge.scores import weights
from strata.language.signals import SignalSet
from strata.language.worth import SCORED, direction_of

EXAMPLES = [
    text for signal in SCORED for table in signal.tables for text in table["examples"] + table["counter_examples"]
]
ALL_AT_ONCE = SignalSet(*SCORED)


def test_the_weights_were_fitted_on_todays_signals():
    places = {name: name.partition(".") for name in weights()}
    of_signals = {
        name: signal for name, (place, _, signal) in places.items() if place not in ("base", "form", "place", "days")
    }
    assert set(of_signals.values()) == {signal.name for signal in SCORED}
    assert all(weights()[name] * direction_of(signal) >= 0 for name, signal in of_signals.items())


@given(st.lists(st.sampled_from(EXAMPLES), min_size=1, max_size=3), st.sampled_from([str, str.upper, str.title]))
def test_a_set_of_signals_answers_as_each_of_them_does(parts, case):
    text = case(" ".join(parts))
    assert ALL_AT_ONCE.names_in(text) == {signal.name for signal in SCORED if signal.search(text)}
