"""Which unit of one version became which of the next."""
