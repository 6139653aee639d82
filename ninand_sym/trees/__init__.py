"""Minimal NIN-AND trees: notation, shapes, labellings, counts, ranks and sampling."""
