"""The View and Help menus, and Quit."""

from functools import partial

from PySide6.QtGui import QActionGroup, QKeySequence

from salgui.gui.preferences import set_preference
from salgui.gui.theme import SCHEMES, apply_scheme, theme
from salgui.gui.widgets.controls import add_action
from salgui.gui.window import Window
from salgui.stage import SLOTS
from salgui.version import VERSION

ORDER = 100


def install(window: Window) -> None:
    view = window.menus["view"]
    view.addSeparator()
    for number, name in enumerate(window.tabs.names, 1):
        title, show = window.tabs.tabText(number - 1), partial(window.tabs.open, name)
        action = add_action(view, title, f"Go to the {title} view", show, f"Ctrl+{number}")
        view.aboutToShow.connect(
            lambda a=action, i=number - 1: a.setVisible(window.tabs.isTabVisible(i))
        )
    layers = view.addMenu("Maps of &layer")
    for number, (slot, title) in enumerate(SLOTS.items()):
        show_layer = partial(window.layers.show_layer, slot)
        add_action(layers, title, "Show this layer in the grid", show_layer, f"Alt+{number}")
    add_action(view, "&Fit image", "Undo zoom and pan", window.viewport.look, "Ctrl+0")
    view.addSeparator()
    for dock, key in (window.pipeline_dock, "F9"), (window.panel_dock, "F10"):
        dock.toggleViewAction().setShortcut(QKeySequence(key))
        view.addAction(dock.toggleViewAction())
    look, group = view.addMenu("&Colours"), QActionGroup(window)
    for scheme in SCHEMES:
        action = add_action(
            look, scheme.title(), f"Use the {scheme} colours", partial(_use, scheme)
        )
        action.setCheckable(True)
        action.setChecked(scheme == theme.scheme)
        group.addAction(action)
    window.menus["file"].addSeparator()
    add_action(window.menus["file"], "&Quit", "Close salgui", window.close, "Ctrl+Q")
    about = f"salgui {VERSION}: see how low-level vision models work. MIT licence."
    add_action(
        window.menus["help"], "&About", "Version and licence", partial(window.state.say, about)
    )


def _use(scheme: str) -> None:
    set_preference("colours", scheme)
    apply_scheme(scheme)
