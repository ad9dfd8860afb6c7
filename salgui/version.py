"""The program's version, which the build reads too."""

VERSION = "1.0.0"
