"""Template tags, for parts that appear on pages whose views know nothing of them."""
