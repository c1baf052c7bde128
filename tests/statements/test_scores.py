from strata.language.worth import SCORED, direction_of
from strata.statements.scores import weights


def test_the_weights_were_fitted_on_todays_signals():
    places = {name: name.partition(".") for name in weights()}
    of_signals = {
        name: signal for name, (place, _, signal) in places.items() if place not in ("base", "form", "place", "days")
    }
    assert set(of_signals.values()) == {signal.name for signal in SCORED}
    assert all(weights()[name] * direction_of(signal) >= 0 for name, signal in of_signals.items())
