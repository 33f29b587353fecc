"""One module for each kind of reuse, and the algorithms behind them."""
