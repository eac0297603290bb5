"""Hosts raids: matches whose clock stops for nobody, and whose seats open during play."""
