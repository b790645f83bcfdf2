"""The laws for objects that have a state: schedulers, optimizers and Layers."""
