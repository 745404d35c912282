"""What the server sets before it starts."""

from ui.server.launch import switch_interval


def test_windows_does_not_round_the_switch_interval_down_to_nothing():
    assert int(switch_interval("win32") * 1000) == 1
