"""The stages, one package per slot. Every class declared here is found by the registry."""
