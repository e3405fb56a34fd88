"""The games stated a second time, and solved with no symmetry and no pruning.

Only the tests in this folder import the product.
"""
