"""The published methods of Shibahara et al. (nested entities) and Sawada et al. (coordination)."""
