"""The kinds of API. Each says how a case becomes a result; `registry.kind` adds one."""
