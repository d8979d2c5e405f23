"""The kinds of orderer, the model loader, and the functions that users call."""
