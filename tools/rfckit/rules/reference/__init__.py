"""Rules about reference pages in reST: the installed API, copied examples and doc8."""
