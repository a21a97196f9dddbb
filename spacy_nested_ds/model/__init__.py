"""The span classifier's candidates, network, objectives and decoding."""
