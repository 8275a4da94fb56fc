import numpy as np
import pytest

from invpac.claims import CheckFailed, Claim, _log_winnings

CLAIM = Claim("shao", "Theorem 2")
COINS = np.random.default_rng(0).random((3, 2000)) < 0.3


def test_a_true_check_shows_its_claim(capsys):
    CLAIM.exact("one is one", [True, np.True_])
    CLAIM.simulated("coins", COINS, equals=0.3)
    CLAIM.simulated("never", np.zeros(10), at_most=0)
    assert capsys.readouterr().out.count("Theorem 2.") >= 3


@pytest.mark.parametrize(
    "target",
    [
        {"equals": 0.2},
        {"at_least": [0.3, 0.3, 0.4]},
        {"at_most": 0.22},
        {"at_most": np.nan},
        {"at_most": 1, "within": (0, 0.5)},
    ],
)
def test_a_wrong_expectation_fails(target):
    with pytest.raises(CheckFailed, match="Theorem 2: coins"):
        CLAIM.simulated("coins", COINS, **target)


def test_one_false_instance_fails():
    with pytest.raises(CheckFailed):
        CLAIM.exact("all", [True, False])


@pytest.mark.parametrize("empty", [[], (False for _ in "x"), 1, "no"])
def test_a_check_that_could_not_fail_is_refused(empty):
    with pytest.raises(ValueError, match="truth value"):
        CLAIM.exact("nothing", empty)


def test_the_gambler_breaks_even_on_a_true_claim():
    """Her expected wealth is at most 1, which is all that the false-alarm bound needs."""
    from scipy.stats import binom

    wealth = [np.exp(_log_winnings(1.0 * (np.arange(12) < k), 0.3)) for k in range(13)]
    assert 0.999 < binom.pmf(range(13), 12, 0.3) @ wealth <= 1


def test_claims_must_exist_and_false_needs_a_counterexample():
    with pytest.raises(ValueError, match="no item 'Theorem 11'"):
        Claim("shao", "Theorem 11")
    with pytest.raises(ValueError, match="counterexample"):
        Claim("shao", "Theorem 5", "false").argued("words", True)
