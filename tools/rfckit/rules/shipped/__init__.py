"""Hints from hindsight: where the released API differs from what was proposed."""
