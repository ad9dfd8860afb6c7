from tests.gui.monkey import Monkey


def test_random_actions_leave_a_true_view(window):
    monkey = Monkey(window, seed=1)
    for _ in range(300):
        monkey.act()
    monkey.check()
