"""How good an order is, and how sure we can be."""
