"""Formulas, conditions and sums over symbols, and proofs about them."""
