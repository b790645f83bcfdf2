"""The laws, one in each module. `registry.law` says how to write one."""
