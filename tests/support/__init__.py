"""What the tests share.

targets    the platforms and precisions to run on
cases      a System of stock forces with its positions, and a Context of its accelerated copy
amoeba     cases from the AMOEBA force field: water, ions, villin
synthetic  cases with made-up parameters: random molecules, bare ions, vdW fluids
oracles    right answers: stock Reference and finite differences
checks     comparisons
"""
