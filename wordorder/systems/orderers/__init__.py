"""What an orderer is, and each way of being one."""
